# The pinned hashes again, with the scalar code that a GPU runs.
add_test(NAME ops_one_lane COMMAND test_ops_generic --pins)
set_tests_properties(ops_one_lane PROPERTIES ENVIRONMENT TERRAIN_LANES=1 TIMEOUT 900 COST 100)
