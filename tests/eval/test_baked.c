// A baked world as a game meets it.
#include "support/scene.h"

#include <string.h>
#include <unistd.h>

#define FOLDER BUILD_FOLDER "/tests/baked"
#define FILE_NAME FOLDER "/world.baked"

enum { SIDE = 40 };

// A bowl of the caller's own with a rim `height` high, filled.
static terrain_graph *bowl(float height, const char *baked)
{
    float samples[SIDE][SIDE];
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            samples[row][column] = row % (SIDE - 1) && column % (SIDE - 1) ? 0 : height;
        }
    }
    terrain_error *error = NULL;
    terrain_graph *made = terrain_graph_create(
        &(terrain_graph_options){sizeof(terrain_graph_options), .baked = baked}, &error);
    assert_no_error(error);
    terrain_graph_set_array(made, "bowl", samples[0], SIDE, SIDE, 0, &error);
    terrain_graph_set(made, "/world", "{\"size\": 400, \"resolution\": 40}", &error);
    terrain_graph_set(made, "/nodes/dem", "{\"op\": \"import\", \"file\": \"array:bowl\"}", &error);
    terrain_graph_set(made, "/nodes/full", "{\"op\": \"fill\", \"input\": \"@dem\"}", &error);
    terrain_graph_set(made, "/outputs/height", "\"@full\"", &error);
    assert_no_error(error);
    return made;
}

static bool bake(terrain_context *context, float height, const terrain_observer *observer,
                 terrain_error **error)
{
    terrain_graph *source = bowl(height, NULL);
    char *report = terrain_bake(context, source, FOLDER, observer, error);
    bool done = report != NULL;
    terrain_free(report);
    terrain_graph_free(source);
    return done;
}

// -1 if the call fails.
static float middle(terrain_context *context, const terrain_graph *source,
                    terrain_observer observer, terrain_error **error)
{
    float height = -1;
    terrain_request request = {sizeof request, .points = (double[]){3, 4}, .point_count = 1,
                               .observer = observer};
    terrain_evaluate(context, source, &request, &(terrain_target){sizeof(terrain_target), &height},
                     1, error);
    return height;
}

static bool stop_at(void *unwanted, const char *activity, double fraction)
{
    (void)fraction;
    return strcmp(activity, unwanted) != 0;
}

static const terrain_observer never_filling = {stop_at, .user = "fill"};

static void a_baked_world_is_read_and_not_solved(void **state)
{
    terrain_error *error = NULL;
    assert_true(bake(*state, 25, NULL, NULL));
    terrain_graph *plain = bowl(25, NULL), *baked = bowl(25, FOLDER), *other = bowl(26, FOLDER);
    middle(*state, plain, never_filling, &error);
    assert_error(&error, TERRAIN_CANCELLED, "cancelled");
    assert_float_equal(middle(*state, baked, never_filling, NULL), 25, 0.01);
    middle(*state, other, never_filling, &error);
    assert_error(&error, TERRAIN_BAD_INPUT, "\"dem\" had other settings");
    assert_null(terrain_bake(*state, baked, FOLDER, NULL, &error));
    assert_error(&error, TERRAIN_BAD_INPUT, "without baked data");

    terrain_graph_set(baked, "/nodes/up", "{\"op\": \"add\", \"a\": \"@full\", \"b\": 5}", NULL);
    terrain_graph_set(baked, "/outputs/height", "\"@up\"", NULL);
    assert_float_equal(middle(*state, baked, never_filling, NULL), 30, 0.01);
    terrain_graph_free(plain);
    terrain_graph_free(baked);
    terrain_graph_free(other);
}

static void a_running_game_outlives_a_new_bake_and_notices_an_overwrite(void **state)
{
    terrain_error *error = NULL;
    assert_true(bake(*state, 25, NULL, NULL));
    assert_false(
        bake(*state, 50, &(terrain_observer){stop_at, .user = "writing baked data"}, &error));
    assert_error(&error, TERRAIN_CANCELLED, "cancelled");
    terrain_graph *older = bowl(25, FOLDER);
    assert_true(bake(*state, 50, NULL, NULL));
    assert_float_equal(middle(*state, older, never_filling, NULL), 25, 0.01);

    terrain_graph *newer = bowl(50, FOLDER);
    assert_int_equal(truncate(FILE_NAME, 100), 0);
    middle(*state, newer, never_filling, &error);
    assert_error(&error, TERRAIN_BAD_INPUT, "overwritten");
    terrain_graph_free(older);
    terrain_graph_free(newer);
}

static void count_cache_warnings(void *count, const char *message)
{
    *(int *)count += strstr(message, "cache_memory") != NULL;
}

static void a_cache_too_small_for_the_world_draws_a_warning(void **state)
{
    (void)state;
    terrain_graph *source = bowl(25, NULL);
    for (int is_small = 0; is_small < 2; is_small++) {
        terrain_context_options options = {sizeof options,
                                           .cache_memory = is_small ? 4096 : 1 << 20};
        terrain_context *context = terrain_context_create(&options, NULL);
        int count = 0;
        middle(context, source, (terrain_observer){NULL, count_cache_warnings, &count}, NULL);
        assert_int_equal(count, is_small);
        terrain_context_free(context);
    }
    terrain_graph_free(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_baked_world_is_read_and_not_solved),
        cmocka_unit_test(a_running_game_outlives_a_new_bake_and_notices_an_overwrite),
        cmocka_unit_test(a_cache_too_small_for_the_world_draws_a_warning),
    };
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
