// Fits a shore profile by distance from the old shoreline. That distance comes from jump flooding
// (Rong and Tan 2006) of points between samples, so the profile shows no steps.
// The shelf is built of what the waves cut, and reaches only as far as that lasts.
#include "launchers/erosion/coast/coast.h"
#include "base/maths.h"
#include "ops/contour.h"
#include "ops/erosion/grain.h"
#include "ops/sampling.h"
#include "ops/seams.h"
#include "ops/solution.h"
#include "ops/stretch.h"

#include <math.h>

enum { INLAND_SLOT = OP_MOST_PORTS, BUILT_SLOT, HALVINGS = 10 };

// Over `smoothing`: the farthest that a spur or a hollow moves the shore.
#define DEEPEST_COVE 0.4

static const op_setting settings[] = {
    OP_INPUT("Heights that meet the sea."),
    {"sea_level", OP_NUMBER, "m", .help = "The height of the water."},
    {"retreat", OP_FIELD, "m", 0, 1e5, 130,
     .help = "How far waves have cut into low land. High ground is left as cliffs."},
    {"headland", OP_NUMBER, "m", 1, 1e9, 120,
     .help = "Ground this high gives way half as far, which leaves headlands between coves."},
    {"smoothing", OP_NUMBER, "m", 0, 1e5, 160,
     .help = "Waves even out the old shoreline up to this size, and cut coves about as large."},
    {"beach_width", OP_FIELD, "m", 0, 1e5, 60, .help = "From the water to the foot of the cliff."},
    {"beach_height", OP_NUMBER, "m", 0, 1000, 3, .help = "Of the top of the beach, above the sea."},
    {"cliff_angle", OP_NUMBER, "degrees", 5, 89, 60, .help = "How steep the cliffs stand."},
    {"shelf_width", OP_NUMBER, "m", 1, 1e6, 250,
     .help = "How far the shallows reach out, if the land yields enough to build them."},
    {"shelf_depth", OP_NUMBER, "m", 0, 1e4, 12,
     .help = "The depth at their outer edge, up to half of their width."},
    OP_MASK,
    OP_CELL,
};

static const op_port ports[] = {
    CHANGE_PORTS,
    LOST_PORT,
    {"beach", OP_FIELD, NULL, 0, 1, .help = "1 on the beach and in the surf."},
    {"cliff", OP_FIELD, NULL, 0, 1, .help = "1 on the faces that the sea has cut."},
};

static field distance_inland(op_call *call, field ground)
{
    if (has_seams(call)) {
        return distance_to_contour(call, ground, op_number(call, "sea_level"));
    }
    window area = call->domain.window;
    op_scope scope = op_scope_begin(call);
    op_grid grid = weighing(each_vector(area), 8);
    field east = op_scratch(call, area), south = op_scratch(call, area);
    field next_east = op_scratch(call, area), next_south = op_scratch(call, area);
    field stretch = op_map_stretch(call, area);
    launch_find_shore(call, grid, east, south, ground, stretch, arg_spacing(area),
                      arg_float(op_number(call, "sea_level")));
    // The shortest jumps are made twice, which mends most of what jump flooding misses.
    int32_t longest[] = {1, 4};
    while (2 * (int64_t)longest[0] < greater(area.columns, area.rows)) {
        longest[0] *= 2;
    }
    for (size_t round = 0; round < COUNT_OF(longest); round++) {
        for (int32_t jump = longest[round]; jump; jump /= 2) {
            launch_nearer_shore(call, grid, next_east, next_south, east, south, stretch,
                                arg_spacing(area), arg_int(jump));
            swap_fields(&east, &next_east);
            swap_fields(&south, &next_south);
        }
    }
    launch_distance_inland(call, each_vector(area), next_east, east, south, ground, stretch,
                           arg_spacing(area), arg_float(op_number(call, "sea_level")));
    OP_SCOPE_KEEP(scope, next_east);
    return next_east;
}

// Metres inland of the evened-out shoreline. Spurs count as farther inland and hollows as nearer,
// so that the new shore has capes and coves of its own.
static field shore_distance(op_call *call, field ground)
{
    window area = call->domain.window;
    double smoothing = op_number(call, "smoothing");
    if (smoothing == 0) {
        return distance_inland(call, op_clone(call, ground));
    }
    field even = op_scratch(call, area);
    launch_keep_level_sea(call, each_vector(area), even, smoothed_ground(call, area, smoothing),
                          ground, arg_float(op_number(call, "sea_level")));
    field inland = distance_inland(call, even), indented = op_scratch(call, area);
    launch_indent_shore(call, each_vector(area), indented, inland, even,
                        smoothed_ground(call, area, smoothing / 3),
                        arg_float(DEEPEST_COVE * smoothing));
    seams_mend(call, indented, OP_LINEAR);
    return indented;
}

// The inputs are asked for once, since the shore is shaped many times over.
typedef struct {
    field ground, retreat, beach_width, mask, inland;
} shore;

static shore read_shore(op_call *call)
{
    shore inputs = {.ground = op_input(call, "input")};
    inputs.retreat = op_input(call, "retreat");
    inputs.beach_width = op_input(call, "beach_width");
    inputs.mask = op_input(call, "mask");
    return inputs;
}

// `built` is the share of the shelf's width that is filled in.
static void shape_shore(op_call *call, const shore *inputs, double built, field change, field beach,
                        field cliff)
{
    launch_shape_shore(
        call, weighing(each_vector(call->domain.window), 4), change, beach, cliff, inputs->ground,
        inputs->inland, inputs->retreat, inputs->beach_width, inputs->mask,
        arg_float(op_number(call, "sea_level")), arg_float(op_number(call, "headland")),
        arg_float(op_number(call, "beach_height")),
        arg_float(tan_degrees(op_number(call, "cliff_angle"))),
        arg_float(op_number(call, "shelf_width")),
        arg_float(fmin(op_number(call, "shelf_depth"), op_number(call, "shelf_width") / 2)),
        arg_float(built));
}

// What is cut and not laid down again, as a depth over the world.
static double surplus(op_call *call, const shore *inputs, double built, field change)
{
    field unwanted = field_constant(change.window, 0);
    shape_shore(call, inputs, built, change, unwanted, unwanted);
    return -mean_of(call, change);
}

static void coast_solve(op_call *call)
{
    shore inputs = read_shore(call);
    inputs.inland = shore_distance(call, inputs.ground);
    field change = op_scratch(call, call->domain.window);
    double built = 1;
    if (surplus(call, &inputs, built, change) < 0) {
        built = 0;
        for (int halving = 1; halving <= HALVINGS; halving++) {
            double more = built + 1.0 / (1 << halving);
            built = surplus(call, &inputs, more, change) < 0 ? built : more;
        }
    }
    op_keep_field(call, INLAND_SLOT, inputs.inland);
    keep_number(call, BUILT_SLOT, built);
    keep_lost(call, surplus(call, &inputs, built, change));
}

static void coast_run(op_call *call)
{
    shore inputs = read_shore(call);
    inputs.inland = grain_result(call, INLAND_SLOT, OP_LINEAR);
    inputs.mask = fading_out(call, inputs.mask);
    field change = op_scratch(call, call->domain.window), beach = op_output(call, "beach");
    shape_shore(call, &inputs, kept_number(call, BUILT_SLOT), change, beach,
                op_output(call, "cliff"));
    give_change(call, fading_out(call, change));
    give_lost(call);
}

const op op_coast = {
    .name = "coast",
    .summary = "Cuts cliffs and beaches where land meets the sea, and builds a shelf off them.",
    .reach = OP_WORLD,
    .revision = 2,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = coast_solve,
    .solve_bytes = 44,
    .solve_work = 180,
    .run = coast_run,
    .sample = "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 3000, "
              "\"amplitude\": 300}, \"sample\": {\"op\": \"coast\", \"input\": \"@hills\"}}}",
};
