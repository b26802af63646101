#include "ops/hydrology/drainage.h"

// How many cells water fans out over before it keeps to channels.
enum { SPREADING_STEPS = 64 };

// Moves `*water` on, and returns how much has passed through each cell on the way.
static field spread(op_call *call, field receivers, field filled, field *water)
{
    window area = filled.window;
    op_grid grid = weighing(each_vector(area), 4);
    field shares = op_scratch(call, area);
    field passed = op_scratch(call, area);
    field arrived[2] = {op_scratch(call, area), op_scratch(call, area)};
    OP_LAUNCH(call, "hydrology/flow", "find_shares", grid, arg_field(shares), arg_field(filled),
              arg_field(receivers), arg_nearness(area));
    for (int step = 0; step < SPREADING_STEPS; step++) {
        OP_LAUNCH(call, "hydrology/flow", "spread_water", grid, arg_field(arrived[step % 2]),
                  arg_field(passed), arg_field(*water), arg_field(shares), arg_field(filled),
                  arg_nearness(area), arg_int(step == 0));
        *water = arrived[step % 2];
    }
    DROP_FIELDS(call, shares, arrived[SPREADING_STEPS % 2]);
    return passed;
}

field drainage_area(op_call *call, field heights, field rain, bool spreads)
{
    window area = heights.window;
    field filled = {0};
    field receivers =
        drainage_route(call, heights, (drainage_options){.filled = spreads ? &filled : NULL});
    field passed = spreads ? spread(call, receivers, filled, &rain) : field_constant(area, 0);
    field cells = drainage_gather(call, receivers, rain);
    OP_LAUNCH(call, "hydrology/flow", "on_ground", each_vector(area), arg_field(cells),
              arg_field(cells), arg_field(passed), arg_field(heights), arg_float(cell_area(area)));
    DROP_FIELDS(call, receivers, filled, passed);
    return cells;
}

#define RAIN                                                                                       \
    {                                                                                              \
        "rain", OP_FIELD, .min = 0, .max = 1e6, .initial = 1,                                      \
                          .help = "What each square metre counts for."                             \
    }

static const op_setting flow_settings[] = {
    OP_INPUT("Heights that the rain falls on."),
    {"directions", OP_CHOICE, OP_CHOICES("single", "multiple"),
     .help = "Water takes the steepest way down, or fans out over all lower neighbours for its "
             "first 64 cells."},
    RAIN,
    OP_CELL,
};

static const op_port flow_ports[] = {
    {"output", OP_FIELD, "m2", .help = "The area that drains through each cell, its own included.",
     .interpolation = OP_LINEAR, .zero_outside = true},
};

static void solve_flow(op_call *call)
{
    field input = op_input(call, "input");
    bool spreads = op_integer(call, "directions");
    op_give(call, "output", drainage_area(call, input, op_input(call, "rain"), spreads));
}

const op op_flow = {
    .name = "flow",
    .summary = "Measures the area that drains through each place, across lakes and flats too.",
    .reach = OP_WORLD,
    .revision = 1,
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
};

static const op_port wetness_ports[] = {
    {"output", OP_FIELD,
     .help = "ln(drained area per metre of contour / slope): about 3 on ridges, over 10 in bogs.",
     .interpolation = OP_LINEAR},
};

static void solve_wetness(op_call *call)
{
    field input = op_input(call, "input");
    field area = drainage_area(call, input, op_input(call, "rain"), true);
    OP_LAUNCH(call, "hydrology/flow", "wetness", each_vector(input.window),
              arg_field(op_output(call, "output")), arg_field(area), arg_field(input),
              arg_spacing(input.window));
}

const op op_wetness = {
    .name = "wetness",
    .summary = "Finds where water gathers and lingers: the topographic wetness index.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(wetness_settings),
    OP_PORTS(wetness_ports),
    .solve = solve_wetness,
    .solve_bytes = 44,
    .solve_work = 420,
};
