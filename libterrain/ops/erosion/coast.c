// Fits a shore profile by distance from the old shoreline. That distance comes from jump flooding
// (Rong and Tan 2006) of points between samples, so the profile shows no steps.
#include "base/maths.h"
#include "ops/erosion/grain.h"
#include "ops/hydrology/drainage.h"
#include "ops/sampling.h"
#include "ops/solution.h"

enum { INLAND_SLOT = 5 };

static const op_setting settings[] = {
    OP_INPUT("Heights that meet the sea."),
    {"sea_level", OP_NUMBER, "m", .help = "The height of the water."},
    {"retreat", OP_FIELD, "m", 0, 1e5, 60,
     .help = "How far waves have cut into the land. High ground is left as cliffs."},
    {"beach_width", OP_FIELD, "m", 0, 1e5, 70, .help = "From the water to the foot of the cliff."},
    {"beach_height", OP_NUMBER, "m", 0, 1000, 3, .help = "Of the top of the beach, above the sea."},
    {"cliff_angle", OP_NUMBER, "degrees", 5, 89, 60, .help = "How steep the cliffs stand."},
    {"shelf_width", OP_NUMBER, "m", 1, 1e6, 250, .help = "How far the shallows reach out."},
    {"shelf_depth", OP_NUMBER, "m", 0, 1e4, 12, .help = "The depth at their outer edge."},
    OP_MASK,
    OP_CELL,
};

static const op_port ports[] = {
    CHANGE_PORTS,
    {"beach", OP_FIELD, NULL, 0, 1, .help = "1 on the beach and in the surf."},
    {"cliff", OP_FIELD, NULL, 0, 1, .help = "1 on the faces that the sea has cut."},
};

static void coast_solve(op_call *call)
{
    window area = call->domain.window;
    op_grid grid = weighing(each_vector(area), 8);
    field ground = op_clone(call, op_input(call, "input"));
    field east = op_scratch(call, area), south = op_scratch(call, area);
    field next_east = op_scratch(call, area), next_south = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/coast", "find_shore", grid, arg_field(east), arg_field(south),
              arg_field(ground), arg_spacing(area), arg_setting(call, "sea_level"));
    int32_t longest = 1;
    while (2 * (int64_t)longest < greater(area.columns, area.rows)) {
        longest *= 2;
    }
    for (int32_t jump = longest; jump; jump /= 2) {
        OP_LAUNCH(call, "erosion/coast", "nearer_shore", grid, arg_field(next_east),
                  arg_field(next_south), arg_field(east), arg_field(south), arg_spacing(area),
                  arg_int(jump));
        swap_fields(&east, &next_east);
        swap_fields(&south, &next_south);
    }
    OP_LAUNCH(call, "erosion/coast", "distance_inland", each_vector(area), arg_field(next_east),
              arg_field(east), arg_field(south), arg_field(ground), arg_spacing(area),
              arg_setting(call, "sea_level"));
    op_keep_field(call, INLAND_SLOT, next_east);
}

static void coast_run(op_call *call)
{
    window area = call->domain.window;
    field change = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/coast", "shape_shore", weighing(each_vector(area), 4),
              arg_field(change), arg_field(op_output(call, "beach")),
              arg_field(op_output(call, "cliff")), arg_setting(call, "input"),
              arg_field(grain_result(call, INLAND_SLOT, OP_LINEAR)), arg_setting(call, "retreat"),
              arg_setting(call, "beach_width"), arg_setting(call, "mask"),
              arg_setting(call, "sea_level"), arg_setting(call, "beach_height"),
              arg_float(tan_degrees(op_number(call, "cliff_angle"))),
              arg_setting(call, "shelf_width"), arg_setting(call, "shelf_depth"));
    give_change(call, change);
}

const op op_coast = {
    .name = "coast",
    .summary = "Cuts cliffs and beaches where land meets the sea, and builds a shelf off them.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = coast_solve,
    .solve_bytes = 24,
    .solve_work = 100,
    .run = coast_run,
    .sample = "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 3000, "
              "\"amplitude\": 300}, \"sample\": {\"op\": \"coast\", \"input\": \"@hills\"}}}",
};
