// Each launch first asks the observer, so counting its calls counts launches.
#include "support/scene.h"

#include <stdlib.h>

enum { SIDE = 33 };

typedef struct {
    int calls, allowed;
} patience;

static bool count_call(void *user, const char *activity, double fraction)
{
    (void)activity;
    (void)fraction;
    patience *self = user;
    return ++self->calls <= self->allowed;
}

// Cancels later and later, until the evaluation gets through. Returns how often it did not.
static int interrupt_until_done(terrain_context *context, const terrain_graph *source,
                                float *samples)
{
    for (int cancellations = 0;; cancellations++) {
        patience observer = {.allowed = 1 << (2 * cancellations)};
        terrain_request request = {sizeof request,
                                   .observer = {.progress = count_call, .user = &observer}};
        terrain_error *error = NULL;
        if (terrain_evaluate(context, source, &request,
                             &(terrain_target){sizeof(terrain_target), samples}, 1, &error)) {
            assert_in_range(observer.calls, 0, observer.allowed);
            return cancellations;
        }
        assert_int_equal(terrain_error_status(error), TERRAIN_CANCELLED);
        assert_int_equal(observer.calls, observer.allowed + 1);
        terrain_error_free(error);
    }
}

static void heavy_operators_stop_at_once_and_spoil_nothing(void **state)
{
    // This one caches, so a result left half done would show.
    terrain_context *interrupted = terrain_context_create(NULL, NULL);
    int cancellations = 0;
    for (const op_entry *entry = op_registry; entry->op; entry++) {
        if (entry->op->reach == OP_POINT || op_port_at(entry->op, 0)->type != OP_FIELD) {
            continue;
        }
        json_t *document = sample_graph(entry->op, SIDE, SIDE);
        terrain_graph *source = graph_try(document, NULL);
        picture expected = render(*state, source, "height", 1, (terrain_window){0});
        float samples[SIDE * SIDE];
        cancellations += interrupt_until_done(interrupted, source, samples);
        assert_memory_equal(samples, expected.values, sizeof samples);
        free(expected.values);
        terrain_graph_free(source);
        json_decref(document);
    }
    assert_true(cancellations > 50);
    terrain_context_free(interrupted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heavy_operators_stop_at_once_and_spoil_nothing)};
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
