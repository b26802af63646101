// Standing water: lakes and the sea.
#include "launchers/hydrology/water.h"
#include "ops/beyond.h"
#include "ops/hydrology/drainage.h"
#include "ops/hydrology/outlets.h"
#include "ops/sampling.h"

#include <math.h>

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "The water's surface, and the ground where it is dry.",
     .interpolation = OP_LINEAR},
    {"depth", OP_FIELD, "m", .help = "The depth of the water.", .interpolation = OP_LINEAR},
    {"mask", OP_FIELD, .min = 0, .max = 1, .help = "1 on water and 0 on land.",
     .interpolation = OP_LINEAR},
    {"shore", OP_FIELD, .min = 0, .max = 1,
     .help = "1 at the waterline, fading to 0 at `shore` above and below it.",
     .interpolation = OP_LINEAR},
};

#define SHORE                                                                                      \
    {                                                                                              \
        "shore", OP_NUMBER, "m", 0.001, 1e4, 3, .help = "The height that the shore reaches."       \
    }

static void solve(op_call *call, bool is_sea)
{
    field input = op_input(call, "input");
    window area = input.window;
    field filled;
    field outlets = is_sea ? outlets_in_oceans(call, input, op_number(call, "level"))
                           : outlets_in_sea(call, input);
    field receivers = drainage_route(
        call, input, (drainage_options){outlets, .filled = &filled, .drops_outlets = true});
    field low = op_scratch(call, area);
    field high = op_scratch(call, area);
    if (is_sea) {
        launch_mark_sea(call, each_vector(area), low, high, filled,
                        arg_float(op_number(call, "level")));
    } else {
        launch_mark_lakes(call, each_vector(area), low, high, input, filled,
                          arg_float(op_number(call, "drop")));
    }
    field below = drainage_climb(call, receivers, field_constant(area, 0), low, high);
    launch_flood(call, each_vector(area), op_output(call, "output"), op_output(call, "depth"),
                 op_output(call, "mask"), op_output(call, "shore"), input, low, below,
                 arg_float(op_number(call, "shore")));
}

static void solve_lakes(op_call *call)
{
    solve(call, false);
}

static void solve_sea(op_call *call)
{
    solve(call, true);
}

// Beyond the world no hollow is known, and all ground below `level` is open water.
static field sample_water(op_call *call, size_t port, double level)
{
    field solved = op_resample(call, op_solution(call)->fields[port], ports[port].interpolation);
    if (!op_reaches_past(call, call->world->bounds)) {
        return solved;
    }
    field outside[COUNT_OF(ports)] = {0};
    outside[port] = op_scratch(call, call->domain.window);
    launch_flood_to_level(call, each_vector(call->domain.window), outside[0], outside[1],
                          outside[2], outside[3], op_input(call, "input"), arg_float(level),
                          arg_float(op_number(call, "shore")));
    return op_within_world(call, solved, outside[port]);
}

static field sample_lakes(op_call *call, size_t port)
{
    return sample_water(call, port, -INFINITY);
}

static field sample_sea(op_call *call, size_t port)
{
    return sample_water(call, port, op_number(call, "level"));
}

static const op_setting lakes_settings[] = {
    OP_INPUT("Heights whose hollows hold the lakes."),
    {"drop", OP_NUMBER, "m", 0, 1e5,
     .help = "How far each lake stands below its spill height. Shallower hollows stay dry."},
    SHORE,
    OP_CELL,
    OUTLET_SETTING,
};

const op op_lakes = {
    .name = "lakes",
    .summary = "Fills hollows with level water.",
    .reach = OP_WORLD,
    .revision = 2,
    OP_SETTINGS(lakes_settings),
    OP_PORTS(ports),
    .solve = solve_lakes,
    .sample_port = sample_lakes,
    .solve_bytes = 56,
    .solve_work = 220,
};

static const op_setting sea_settings[] = {
    OP_INPUT("Heights to flood."),
    {"level", OP_NUMBER, "m", .help = "The height of the sea."},
    SHORE,
    OP_CELL,
};

const op op_sea = {
    .name = "sea",
    .summary = "Floods the land from its edge, up to and at a level; hollows inland stay dry.",
    .reach = OP_WORLD,
    .revision = 2,
    OP_SETTINGS(sea_settings),
    OP_PORTS(ports),
    .solve = solve_sea,
    .sample_port = sample_sea,
    .solve_bytes = 56,
    .solve_work = 220,
};
