# Writes OUTPUT, the C file behind embedded.h.

function(read_as_literal file result)
  file(READ "${file}" text)
  string(REGEX REPLACE "([\\\"?])" "\\\\\\1" text "${text}")
  string(REPLACE "\n" "\\n\"\n\"" text "${text}")
  set(${result} "\"${text}\"" PARENT_SCOPE)
endfunction()

read_as_literal("${CMAKE_CURRENT_LIST_DIR}/schema.json" schema)
file(GLOB files "${CMAKE_CURRENT_LIST_DIR}/landforms/*.json")
foreach(file IN LISTS files)
  get_filename_component(name "${file}" NAME_WE)
  read_as_literal("${file}" text)
  string(APPEND rows "{\"${name}\",\n${text}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"graph/embedded.h\"\n\nconst char schema_outline[] = ${schema};\n"
                       "const landform landforms[] = {\n${rows}{0, 0}};\n")
