// Maps that are fitted to the whole world's values once, and then apply anywhere.
#include "launchers/maths/statistics.h"
#include "kernels/maths/lib/histogram.h"
#include "ops/close_up.h"
#include "ops/sampling.h"
#include "ops/shapes/ports.h"
#include "ops/solution.h"
#include "ops/stretch.h"

#include <math.h>
#include <stdlib.h>

enum { SLOT_EXTREMES = OP_MOST_PORTS, SLOT_SHARES };

#define FITTING_SETTINGS                                                                           \
    OP_INPUT("The field to rescale."),                                                             \
        {"to", OP_PAIR, .initial_json = "[0, 1]",                                                  \
         .help = "What the world's lowest and highest values become."},                            \
        OP_CELL

static const op_setting equalize_settings[] = {FITTING_SETTINGS};

static const op_setting normalize_settings[] = {
    FITTING_SETTINGS,
    {"near", OP_SHAPES, .optional = true,
     .help =
         "Where something stands that the world's samples may miss. If few of them lie `within` "
         "these shapes' box, finer ones there count too."},
    {"within", OP_NUMBER, "m", 0, 1e8, .help = "How far it reaches from `near`."},
};

static const op_port normalize_ports[] = {
    {"output", OP_FIELD, .help = "The rescaled field."},
    {"lowest", OP_FIELD, .help = "The input's lowest value in the world, the same everywhere."},
    {"highest", OP_FIELD, .help = "Its highest."},
};

// The world's own samples around each of a coarse field's highest, or with -1 its lowest.
static void look_closer(op_call *call, window coarse, float *values, float sign, float *extreme)
{
    enum { CANDIDATES = 16, WIDEST = 512 };
    window whole = world_without_ghosts(call->world, 0);
    size_t count = (size_t)window_samples(coarse);
    for (int candidate = 0; candidate < CANDIDATES && op_is_live(call); candidate++) {
        size_t best = 0;
        for (size_t i = 0; i < count; i++) {
            best = sign * values[i] > sign * values[best] || isnan(values[best]) ? i : best;
        }
        values[best] = NAN;
        window spot = window_part(coarse, (int64_t)best % coarse.columns,
                                  (int64_t)best / coarse.columns, 1, 1);
        window around =
            window_grow(window_covering(whole.lattice, window_bounds(spot), 0),
                        lesser(coarse.lattice.step_x / whole.lattice.step_x, WIDEST / 2),
                        lesser(coarse.lattice.step_y / whole.lattice.step_y, WIDEST / 2));
        field near = op_input_on(call, "input", window_intersection(around, whole));
        float least = NAN, greatest = NAN;
        op_extremes(call, near, &least, &greatest);
        op_drop(call, near.buffer);
        *extreme = sign > 0 ? fmaxf(*extreme, greatest) : fminf(*extreme, least);
    }
}

// Summits and pits fall between a coarse field's samples.
static void refine_extremes(op_call *call, field samples, float extremes[2])
{
    float *values = malloc((size_t)window_samples(samples.window) * sizeof *values);
    if (!values) {
        fail_no_memory(op_error(call));
    }
    for (int end = 0; values && end < 2 && op_read_field(call, samples, values); end++) {
        look_closer(call, samples.window, values, end ? 1 : -1, &extremes[end]);
    }
    free(values);
}

static window plain_window(const node *self, const world *place)
{
    return world_without_ghosts(place, node_number(self, "cell"));
}

static bool is_coarse(const op_call *call)
{
    return !window_equal(op_solved_window(call->node, call->world),
                         world_without_ghosts(call->world, 0));
}

// A region or a stream shows summits that lie between the world's own samples.
static void look_near_shapes(op_call *call, float extremes[2])
{
    enum { FEWEST_CELLS = 64, CLOSE_CELLS = 256 };
    shapes near = op_input_shapes(call, "near");
    if (!near.vertex_count) {
        return;
    }
    double box[] = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (const shape_vertex *at = near.vertices; at < near.vertices + near.vertex_count; at++) {
        box[0] = fmin(box[0], at->x), box[1] = fmin(box[1], at->y);
        box[2] = fmax(box[2], at->x), box[3] = fmax(box[3], at->y);
    }
    box_grow(call->world, box, op_number(call, "within"));
    double cell = lattice_spacing_y(world_without_ghosts(call->world, 0).lattice);
    float least, greatest;
    if (box_cells(call->world, box, cell) < FEWEST_CELLS &&
        op_extremes(call, op_input_on(call, "input", box_window(call->world, box, CLOSE_CELLS)),
                    &least, &greatest)) {
        extremes[0] = fminf(extremes[0], least);
        extremes[1] = fmaxf(extremes[1], greatest);
    }
}

static device_buffer *keep_extremes(op_call *call, const float extremes[2])
{
    device_buffer *kept = op_upload(call, extremes, 2 * sizeof *extremes);
    op_keep_buffer(call, SLOT_EXTREMES, kept);
    return kept;
}

static void normalize_solve(op_call *call)
{
    field samples = op_input(call, "input");
    float extremes[2] = {0};
    if (op_extremes(call, samples, &extremes[0], &extremes[1]) && is_coarse(call)) {
        refine_extremes(call, samples, extremes);
    }
    look_near_shapes(call, extremes);
    keep_extremes(call, extremes);
}

static void equalize_solve(op_call *call)
{
    field samples = op_input(call, "input");
    device_buffer *counts = op_buffer(call, BINS * sizeof(uint32_t));
    field areas = call->world->planet ? op_stretch(call) : field_constant(samples.window, 1);
    float extremes[2] = {0};
    op_extremes(call, samples, &extremes[0], &extremes[1]);
    op_clear(call, counts, BINS, 0);
    launch_count_values(call, each_cell(samples.window), counts, samples, areas,
                        keep_extremes(call, extremes));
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

static const solution *checked_solution(op_call *call)
{
    const solution *fitted = op_solution(call);
    if (op_is_live(call) && !is_sound(fitted)) {
        node_fail(call->node, NULL, op_error(call), TERRAIN_BAD_INPUT,
                  "its baked statistics are damaged; bake again");
    }
    return fitted;
}

static void rescale_run(op_call *call)
{
    const solution *fitted = checked_solution(call);
    launch_rescale(call, weighing(each_vector(call->domain.window), 2), op_output(call, "output"),
                   op_input(call, "input"), arg_pair(call, "to"), fitted->buffers[SLOT_EXTREMES],
                   fitted->buffers[SLOT_SHARES], arg_int(fitted->buffers[SLOT_SHARES] != NULL),
                   arg_int(is_coarse(call) || call->world->planet));
}

static void normalize_run(op_call *call)
{
    const solution *fitted = checked_solution(call);
    if (op_wants(call, "output")) {
        rescale_run(call);
    }
    if (op_wants(call, "lowest") || op_wants(call, "highest")) {
        launch_spread_extremes(call, each_vector(call->domain.window), op_output(call, "lowest"),
                               op_output(call, "highest"), fitted->buffers[SLOT_EXTREMES]);
    }
}

const op op_normalize = {
    .name = "normalize",
    .summary = "Stretches the world's values over a range.",
    .reach = OP_WORLD,
    .revision = 2,
    OP_SETTINGS(normalize_settings),
    OP_PORTS(normalize_ports),
    .solve = normalize_solve,
    .solved_window = plain_window,
    .solve_bytes = 5,
    .solve_work = 2,
    .run = normalize_run,
};

const op op_equalize = {
    .name = "equalize",
    .summary = "Spreads the world's values evenly over a range, so that 0.8 has 80% of it below.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(equalize_settings),
    .solve = equalize_solve,
    .solved_window = plain_window,
    .solve_bytes = 5,
    .solve_work = 10,
    .run = rescale_run,
};
