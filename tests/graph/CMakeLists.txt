# With CC=clang and -DTERRAIN_SANITIZE=address,undefined,fuzzer-no-link, run:
#   bin/fuzz_graph -max_total_time=60 NEW_FOLDER ../examples ../libterrain/graph/landforms
if(TERRAIN_SANITIZE MATCHES "fuzzer")
  add_executable(fuzz_graph fuzz_graph.c)
  target_link_libraries(fuzz_graph PRIVATE terrain_internal)
  target_link_options(fuzz_graph PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz_graph OBJECT fuzz_graph.c)
  target_link_libraries(fuzz_graph PRIVATE terrain_internal)
endif()
