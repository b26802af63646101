#include "support/testing.h"

#include <terrain/terrain.h>

#include <math.h>
#include <string.h>

static void an_array_comes_back_and_can_be_replaced(void **state)
{
    (void)state;
    terrain_error *error = NULL;
    terrain_context *context = terrain_context_create(NULL, &error);
    const char *text = "{\"version\": 1, \"world\": {\"size\": 100, \"resolution\": [3, 2]},"
                       " \"nodes\": {\"own\": {\"op\": \"constant\"}},"
                       " \"outputs\": {\"height\": \"@own\"}}";
    terrain_graph *graph = terrain_graph_parse(text, strlen(text), NULL, &error);
    terrain_graph_set(graph, "/nodes/own", "{\"op\": \"import\", \"file\": \"array:mine\"}",
                      &error);
    assert_no_error(error);

    float padded[2][4] = {{0, 2.5f, NAN, 99}, {-4, 5, 6, 99}}, result[2][3];
    for (int round = 0; round < 2; round++) {
        padded[0][0] = (float)round;
        terrain_graph_set_array(graph, "mine", *padded, 3, 2, sizeof *padded, &error);
        terrain_target target = {sizeof target, *result};
        terrain_evaluate(context, graph, NULL, &target, 1, &error);
        assert_no_error(error);
        assert_true(result[0][0] == (float)round && result[0][1] == 2.5f && isnan(result[0][2]));
        assert_true(result[1][0] == -4 && result[1][1] == 5 && result[1][2] == 6);
    }
    terrain_graph_free(graph);
    terrain_context_free(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_array_comes_back_and_can_be_replaced)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
