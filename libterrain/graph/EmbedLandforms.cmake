# Writes OUTPUT, a C file that holds the text of every subgraph in LANDFORMS.

file(GLOB files "${LANDFORMS}/*.json")
set(code "#include \"graph/landforms.h\"\n\nconst landform landforms[] = {\n")
foreach(file IN LISTS files)
  get_filename_component(name "${file}" NAME_WE)
  file(READ "${file}" text)
  string(REGEX REPLACE "([\\\"?])" "\\\\\\1" text "${text}")
  string(REPLACE "\n" "\\n\"\n\"" text "${text}")
  string(APPEND code "{\"${name}\",\n\"${text}\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${code}{0, 0}};\n")
