#include "launchers/hydrology/watersheds.h"
#include "launchers/hydrology/flow.h"
#include "launchers/hydrology/ghosts.h"
#include "ops/hydrology/drainage.h"
#include "ops/hydrology/outlets.h"
#include "ops/sampling.h"
#include "ops/seams.h"

static const op_setting settings[] = {
    OP_INPUT("Heights to divide."),
    OP_CELL,
    OUTLET_SETTING,
};

static const op_port ports[] = {
    {"output", OP_FIELD, .min = 0, .max = 1,
     .help = "A random value that all cells with the same outlet share; 0 at sea.",
     .interpolation = OP_NEAREST, .zero_outside = true},
    {"order", OP_FIELD,
     .help = "Strahler's stream order: 1 at a source, and one more where two equals meet.",
     .interpolation = OP_NEAREST, .zero_outside = true},
};

static void give_on_ground(op_call *call, const char *port, field values, field input)
{
    launch_on_ground(call, each_vector(input.window), op_output(call, port), values,
                     field_constant(input.window, 0), input, arg_float(1));
}

static field basins(op_call *call, field receivers)
{
    window area = receivers.window;
    field low = op_scratch(call, area);
    field high = op_scratch(call, area);
    launch_name_outlets(call, each_vector(area), low, high, receivers);
    field names = drainage_climb(call, receivers, field_constant(area, 0), low, high);
    DROP_FIELDS(call, low, high);
    return names;
}

static field far_donors(op_call *call, field receivers, field marks)
{
    window area = receivers.window;
    if (!has_seams(call)) {
        return field_constant(area, 0);
    }
    field counts = op_zeros(call, area);
    launch_count_far_donors(call, each_vector(area), counts, receivers, marks);
    return counts;
}

// The streams of the next order are all that lies below a meeting of two of this order.
static field stream_order(op_call *call, field receivers)
{
    window area = receivers.window;
    field order = op_zeros(call, area);
    field meetings = op_scratch(call, area);
    field reached = field_constant(area, 1);
    for (;;) {
        field far = far_donors(call, receivers, reached);
        launch_raise_order(call, each_vector(area), order, meetings, order, reached, receivers,
                           far);
        DROP_FIELDS(call, reached, far);
        float least;
        float most;
        if (!op_extremes(call, meetings, &least, &most) || most == 0) {
            return order;
        }
        reached = drainage_count(call, receivers, meetings);
    }
}

static void solve(op_call *call)
{
    field input = op_input(call, "input");
    field sea = outlets_in_sea(call, input);
    field receivers = drainage_route(call, input, (drainage_options){sea});
    field names = basins(call, receivers);
    launch_clear_sea(call, each_vector(input.window), names, sea);
    give_on_ground(call, "output", names, input);
    DROP_FIELDS(call, names, sea);
    give_on_ground(call, "order", stream_order(call, receivers), input);
}

const op op_watersheds = {
    .name = "watersheds",
    .summary = "Divides the land into drainage basins, and ranks their streams.",
    .reach = OP_WORLD,
    .revision = 2,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = solve,
    .solve_bytes = 52,
    .solve_work = 500,
};
