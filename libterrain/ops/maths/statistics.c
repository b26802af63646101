// Maps that are fitted to the whole world's values once, and then apply anywhere.
#include "kernels/maths/lib/histogram.h"
#include "ops/launch.h"
#include "ops/sampling.h"
#include "ops/solution.h"

#include <math.h>
#include <stdlib.h>

enum { SLOT_EXTREMES = OP_MOST_PORTS, SLOT_SHARES };

static const op_setting settings[] = {
    OP_INPUT("The field to rescale."),
    {"to", OP_PAIR, .initial_json = "[0, 1]",
     .help = "What the world's lowest and highest values become."},
    OP_CELL,
};

static op_argument keep_extremes(op_call *call, field samples)
{
    float extremes[2] = {0};
    op_extremes(call, samples, &extremes[0], &extremes[1]);
    device_buffer *kept = op_upload(call, extremes, sizeof extremes);
    op_keep_buffer(call, SLOT_EXTREMES, kept);
    return arg_buffer(kept);
}

static void normalize_solve(op_call *call)
{
    keep_extremes(call, op_input(call, "input"));
}

static void equalize_solve(op_call *call)
{
    field samples = op_input(call, "input");
    device_buffer *counts = op_buffer(call, BINS * sizeof(uint32_t));
    op_clear(call, counts, BINS, 0);
    OP_LAUNCH(call, "maths/statistics", "count_values", each_cell(samples.window),
              arg_buffer(counts), arg_field(samples), keep_extremes(call, samples));
    uint32_t found[BINS] = {0};
    op_read(call, counts, 0, found, sizeof found);
    double total = 0;
    for (int bin = 0; bin < BINS; bin++) {
        total += found[bin];
    }
    float shares[BINS + 1] = {0};
    double below = 0;
    for (int bin = 0; bin < BINS; bin++) {
        below += found[bin];
        shares[bin + 1] = (float)(below / fmax(total, 1));
    }
    op_keep_buffer(call, SLOT_SHARES, op_upload(call, shares, sizeof shares));
}

// Baked data may hold anything.
static bool is_sound(const solution *fitted)
{
    const device_buffer *extremes = fitted->buffers[SLOT_EXTREMES],
                        *shares = fitted->buffers[SLOT_SHARES];
    return extremes && device_buffer_bytes(extremes) >= 2 * sizeof(float) &&
           (!shares || device_buffer_bytes(shares) >= (BINS + 1) * sizeof(float));
}

static void rescale_run(op_call *call)
{
    const solution *fitted = op_solution(call);
    if (op_is_live(call) && !is_sound(fitted)) {
        node_fail(call->node, NULL, op_error(call), TERRAIN_BAD_INPUT,
                  "its baked statistics are damaged; bake again");
    }
    OP_LAUNCH(call, "maths/statistics", "rescale", weighing(each_vector(call->domain.window), 2),
              arg_field(op_output(call, "output")), arg_setting(call, "input"),
              arg_setting(call, "to"), arg_buffer(fitted->buffers[SLOT_EXTREMES]),
              arg_buffer(fitted->buffers[SLOT_SHARES]),
              arg_int(fitted->buffers[SLOT_SHARES] != NULL));
}

const op op_normalize = {
    .name = "normalize",
    .summary = "Stretches the world's values over a range.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    .solve = normalize_solve,
    .solve_bytes = 5,
    .solve_work = 2,
    .run = rescale_run,
};

const op op_equalize = {
    .name = "equalize",
    .summary = "Spreads the world's values evenly over a range, so that 0.8 has 80% of it below.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    .solve = equalize_solve,
    .solve_bytes = 5,
    .solve_work = 10,
    .run = rescale_run,
};
