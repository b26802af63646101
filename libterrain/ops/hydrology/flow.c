#include "launchers/hydrology/flow.h"
#include "ops/beyond.h"
#include "ops/hydrology/drainage.h"
#include "ops/hydrology/outlets.h"
#include "ops/seams.h"
#include "ops/stretch.h"

#define RAIN                                                                                       \
    {                                                                                              \
        "rain", OP_FIELD, .min = 0, .max = 1e6, .initial = 1,                                      \
                          .help = "What each square metre counts for."                             \
    }

static const op_setting flow_settings[] = {
    OP_INPUT("Heights that the rain falls on."),
    {"directions", OP_CHOICE, OP_CHOICES("single", "multiple"),
     .help = "Water takes the steepest way down, or fans out over all lower neighbours until it "
             "meets a lake or a flat."},
    RAIN,
    OP_CELL,
    OUTLET_SETTING,
};

static const op_port flow_ports[] = {
    {"output", OP_FIELD, "m2", .help = "The area that drains through each cell, its own included.",
     .interpolation = OP_LINEAR, .zero_outside = true},
};

static field drained_area(op_call *call, field input, bool spreads)
{
    field rain = op_times_ground(call, op_input(call, "rain"));
    return drainage_area(call, input, outlets_in_sea(call, input), rain, spreads);
}

static void solve_flow(op_call *call)
{
    field input = op_input(call, "input");
    bool spreads = op_integer(call, "directions");
    op_give(call, "output", drained_area(call, input, spreads));
}

const op op_flow = {
    .name = "flow",
    .summary = "Measures the area that drains through each place, across lakes and flats too.",
    .reach = OP_WORLD,
    .revision = 2,
    OP_SETTINGS(flow_settings),
    OP_PORTS(flow_ports),
    .solve = solve_flow,
    .solve_bytes = 44,
    .solve_work = 160,
};

static const op_setting wetness_settings[] = {
    OP_INPUT("Heights that the rain falls on."),
    RAIN,
    OP_CELL,
    OUTLET_SETTING,
};

static const op_port wetness_ports[] = {
    {"output", OP_FIELD,
     .help = "ln(drained area per metre of contour / slope): about 3 on ridges, over 10 in bogs.",
     .interpolation = OP_LINEAR},
};

static void solve_wetness(op_call *call)
{
    field input = op_input(call, "input");
    field area = drained_area(call, input, true);
    launch_wetness(call, each_vector(input.window), op_output(call, "output"), area, input,
                   seams_cell_shares(call, input.window), arg_spacing(input.window));
}

const op op_wetness = {
    .name = "wetness",
    .summary = "Finds where water gathers and lingers: the topographic wetness index.",
    .reach = OP_WORLD,
    .revision = 2,
    OP_SETTINGS(wetness_settings),
    OP_PORTS(wetness_ports),
    .solve = solve_wetness,
    .derive = op_derive_surround,
    .solve_bytes = 44,
    .solve_work = 420,
};
