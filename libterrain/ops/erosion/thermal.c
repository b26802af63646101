// Talus as nonlinear diffusion: the part of a slope above the angle of repose flows downhill.
//
// Diffusion needs n^2 steps to carry debris n cells, so it runs coarse to fine. Level k has cells
// of 2^k samples; it starts from its mean heights plus the change that the level above made. The
// steps of all levels add up to one diffusion time, whatever the request's spacing.
#include "base/maths.h"
#include "kernels/erosion/lib/talus_strip.h"
#include "ops/filters/smoothing.h"
#include "ops/launch.h"

#include <math.h>

// In cells: how far the top level carries debris, and the widest margin that the input is read on.
enum { TOP_REACH = 16, WIDEST_REACH = 128 };
enum { FINE_STEPS = 16 };
// Stage k is level k's change, and stage MEANS - k its mean heights.
enum { MEANS = 100 };

// The share of a difference that crosses an edge in a step; past 0.25 it would oscillate.
#define RATE 0.2

static const op_setting settings[] = {
    OP_INPUT("Heights whose steep slopes crumble."),
    {"angle", OP_FIELD, "degrees", 0, 89, 34, .help = "The steepest slope that debris rests on."},
    {"distance", OP_NUMBER, "m", 0, 1e5, 100, .help = "The farthest that debris moves."},
    {"hardness", OP_FIELD, NULL, 0, 100, 1,
     .help = "Multiplies the slope that the ground can hold."},
    OP_MASK,
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "The settled heights."},
    {"debris", OP_FIELD, "m", .help = "Depth laid down.", .interpolation = OP_LINEAR},
    {"wear", OP_FIELD, "m", .help = "Depth removed.", .interpolation = OP_LINEAR},
};

static double finer_spacing(lattice grid)
{
    return fmin(lattice_spacing_x(grid), lattice_spacing_y(grid));
}

static double reach_in_cells(const op_call *call)
{
    return op_number(call, "distance") / finer_spacing(call->domain.window.lattice);
}

static field level_heights(op_call *call, int level, window area)
{
    return level ? op_stage(call, MEANS - level, 0, area) : op_input_on(call, "input", area);
}

static void run_means(op_call *call, int level)
{
    window area = call->domain.window;
    if (2 * reach_in_cells(call) > WIDEST_REACH) {
        op_give_result(call, 0, op_input(call, "input"));
        return;
    }
    lattice grid = area.lattice;
    lattice fine = {grid.x - grid.step_x / 4, grid.y + grid.step_y / 4, grid.step_x / 2,
                    grid.step_y / 2};
    field heights = level_heights(call, level - 1, window_under_blocks(area, fine, 2, 2));
    op_give_result(call, 0, block_means(call, heights, area));
}

static field with_coarser_change(op_call *call, int level, field heights)
{
    window area = heights.window;
    window coarse = {lattice_of_blocks(area.lattice, 2, 2), divide_down(area.column - 1, 2),
                     divide_down(area.row - 1, 2), area.columns / 2 + 3, area.rows / 2 + 3};
    field start = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/thermal", "add_doubled", weighing(each_vector(area), 3),
              arg_field(start), arg_field(heights), arg_field(op_stage(call, level + 1, 0, coarse)),
              arg_int2((int32_t)(area.column - 1 - 2 * coarse.column),
                       (int32_t)(area.row - 1 - 2 * coarse.row)));
    return start;
}

// The corners between cells, each at the place of the cell to its north-west.
static window corners_of(window area)
{
    return (window){area.lattice, area.column, area.row, area.columns - 1, area.rows - 1};
}

static field repose_limits(op_call *call, window area)
{
    double cell_height = lattice_spacing_y(area.lattice);
    if (!op_is_linked(call, "angle") && !op_is_linked(call, "hardness")) {
        double rise =
            tan_degrees(op_number(call, "angle")) * op_number(call, "hardness") * cell_height;
        return field_constant(corners_of(area), (float)fmax(2 * rise * rise, LEAST_LIMIT));
    }
    field limits = op_scratch(call, corners_of(area));
    OP_LAUNCH(call, "erosion/thermal", "repose_limits", weighing(each_vector(limits.window), 4),
              arg_field(limits), arg_field(op_input_on(call, "angle", area)),
              arg_field(op_input_on(call, "hardness", area)), arg_float(cell_height));
    return limits;
}

// Each step leaves out the outermost samples, which lack neighbours.
static field relax(op_call *call, field heights, int steps, double rate)
{
    lattice grid = heights.window.lattice;
    double across = finer_spacing(grid) / lattice_spacing_x(grid);
    double down = finer_spacing(grid) / lattice_spacing_y(grid);
    // Halved, because an edge adds up two corners.
    op_argument rates = arg_float2(rate / 2 * across * across, rate / 2 * down * down);
    field limits = repose_limits(call, heights.window);
    field spares[] = {op_scratch(call, heights.window), op_scratch(call, heights.window)};
    if (op_is_live(call) && !heights.buffer) {
        return field_crop(heights, window_grow(heights.window, -steps, -steps));
    }
    int span = op_is_live(call) && op_device(call)->lanes > 1 ? STRIP_COLUMNS : 1;
    for (int step = 0; step < steps; step++) {
        window inner = window_grow(heights.window, -1, -1);
        field next = spares[step % 2];
        next.window = inner;
        OP_LAUNCH(call, "erosion/thermal", "talus_step",
                  ((op_grid){inner.columns, inner.rows, span, STRIP_ROWS, 3}), arg_field(next),
                  arg_field(heights), arg_field(field_crop(limits, corners_of(heights.window))),
                  arg_float(across * across / (down * down)), rates);
        heights = next;
    }
    return heights;
}

// Diffusion spreads by sqrt(2 rate steps) cells, and next to nothing gets three times as far.
static double steps_at_top(double reach, int level)
{
    double finer_levels = FINE_STEPS * (1 - ldexp(1, -2 * level)) / 3;
    return reach * reach / (18 * RATE) - finer_levels;
}

static void thermal_run(op_call *call)
{
    int level = call->stage;
    if (level > MEANS / 2) {
        run_means(call, MEANS - level);
        return;
    }
    window area = call->domain.window;
    bool is_top = reach_in_cells(call) <= TOP_REACH;
    double time = is_top ? steps_at_top(reach_in_cells(call), level) : FINE_STEPS;
    int steps = (int)fmax(ceil(time), 1);
    field before = level_heights(call, level, window_grow(area, steps, steps));
    field after = relax(call, is_top ? before : with_coarser_change(call, level, before), steps,
                        RATE * time / steps);
    before = field_crop(before, area);
    if (level) {
        field change = op_scratch(call, area);
        OP_LAUNCH(call, "erosion/thermal", "talus_change", each_vector(area), arg_field(change),
                  arg_field(before), arg_field(after));
        op_give_result(call, 0, change);
        return;
    }
    OP_LAUNCH(call, "erosion/thermal", "talus_ports", each_vector(area),
              arg_field(op_output(call, "output")), arg_field(op_output(call, "debris")),
              arg_field(op_output(call, "wear")), arg_field(before), arg_field(after),
              arg_setting(call, "mask"));
}

const op op_thermal = {
    .name = "thermal",
    .summary = "Crumbles slopes that are too steep into scree, and keeps all of the material.",
    .reach = OP_LOCAL,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .run = thermal_run,
    .sample =
        "{\"nodes\": {\"crags\": {\"op\": \"noise\", \"fractal\": \"ridged\", \"amplitude\": 900}, "
        "\"sample\": {\"op\": \"thermal\", \"input\": \"@crags\", \"distance\": 400}}}",
};
