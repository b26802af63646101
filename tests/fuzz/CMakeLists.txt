# Needs Clang: configure with -DCMAKE_C_COMPILER=clang -DTERRAIN_FUZZ=ON.
option(TERRAIN_FUZZ "Build the libFuzzer targets" OFF)
if(NOT TERRAIN_FUZZ)
  return()
endif()

target_compile_options(terrain_objects PRIVATE -fsanitize=fuzzer-no-link)
target_link_options(terrain_internal INTERFACE -fsanitize=fuzzer-no-link)

foreach(format asc raw tif png)
  add_executable(fuzz_${format} fuzz_raster.c)
  target_compile_definitions(fuzz_${format} PRIVATE FORMAT_NAME="${format}")
  target_link_libraries(fuzz_${format} PRIVATE terrain_internal)
  target_link_options(fuzz_${format} PRIVATE -fsanitize=fuzzer)
endforeach()
