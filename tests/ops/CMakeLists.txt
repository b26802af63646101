# The pinned hashes again: with the scalar code that a GPU runs, and on a simulator that reports
# any access out of bounds.
add_test(NAME ops_one_lane COMMAND test_ops_generic --pins)
set_tests_properties(ops_one_lane PROPERTIES ENVIRONMENT TERRAIN_LANES=1 TIMEOUT 900 COST 100)

find_program(OCLGRIND oclgrind)
if(OCLGRIND AND NOT TERRAIN_SANITIZE)
  file(GLOB operators CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/pins" pins/*.txt)
  list(TRANSFORM operators REPLACE "\\.txt$" "")
  # These take minutes even in miniature; scripts/compare-devices runs them.
  list(REMOVE_ITEM operators erode amplify)
  add_test(NAME ops_oclgrind
           COMMAND ${OCLGRIND} --max-wgsize 4 $<TARGET_FILE:test_ops_generic> --small-pins ${operators})
  set_tests_properties(ops_oclgrind PROPERTIES TIMEOUT 900 COST 100
                       FAIL_REGULAR_EXPRESSION "Invalid (read|write|memory)|OCLGRIND FATAL|divergence")
endif()
