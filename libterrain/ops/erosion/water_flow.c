// Shallow water by virtual pipes with friction (Bates, Horritt and Fewtrell 2010), carrying
// sediment. Both cells of an edge use one stored flow, so neither water nor sediment is lost but
// over the border.
#include "ops/erosion/grain.h"
#include "ops/hydrology/drainage.h"
#include "ops/sampling.h"
#include "ops/solution.h"

#include <math.h>

enum { USUAL_CELLS = 320, STEPS = 400 };
enum { CHANGE_SLOT = 5, DEPTH_SLOT, SPEED_SLOT };

// Gravity in cells a step squared, as in water_flow.cl. It sets the length of a step.
#define GRAVITY 0.2

static const op_setting settings[] = {
    OP_INPUT("Heights that the storm falls on."),
    {"rain", OP_FIELD, "m", 0, 100, 0.3, .help = "The depth of water that falls, all told."},
    {"duration", OP_NUMBER, NULL, 0.01, 20, 1, .help = "At 1, fast water crosses 100 cells."},
    {"strength", OP_FIELD, NULL, 0, 4, 1, .help = "How much the water can carry."},
    {"grain", OP_NUMBER, "m", 0, 1e5, .help = "The size of a cell; 0 takes 1/320 of the world."},
    OP_MASK,
};

static const op_port ports[] = {
    CHANGE_PORTS,
    {"depth", OP_FIELD, "m", .help = "Of the water when the rain ends."},
    {"velocity", OP_FIELD, "m/s", .help = "Its speed then."},
};

typedef struct {
    field change, water, load;
} flood;

static flood dry_flood(op_call *call, window area)
{
    flood state;
    state.change = zeroed_scratch(call, area);
    state.water = zeroed_scratch(call, area);
    state.load = zeroed_scratch(call, area);
    return state;
}

static window flood_window(const node *self, const world *place)
{
    return grain_window(place, node_number(self, "grain"), USUAL_CELLS);
}

static void flood_solve(op_call *call)
{
    window area = call->domain.window;
    op_grid grid = weighing(each_vector(area), 6);
    double cell = lattice_spacing(area.lattice);
    field ground = op_clone(call, op_input(call, "input"));
    field rain = op_input(call, "rain"), strength = op_clone(call, op_input(call, "strength"));
    flood now = dry_flood(call, area), next = dry_flood(call, area);
    field east = zeroed_scratch(call, area), south = zeroed_scratch(call, area);
    field next_east = op_scratch(call, area), next_south = op_scratch(call, area);
    int steps = (int)ceil(STEPS * op_number(call, "duration"));
    for (int step = 0; step < steps && op_is_live(call); step++) {
        OP_LAUNCH(call, "erosion/water_flow", "drive_pipes", grid, arg_field(next_east),
                  arg_field(next_south), arg_field(east), arg_field(south), arg_field(ground),
                  arg_field(now.change), arg_field(now.water), arg_float(1 / cell));
        swap_fields(&east, &next_east);
        swap_fields(&south, &next_south);
        OP_LAUNCH(call, "erosion/water_flow", "move_water", grid, arg_field(next.change),
                  arg_field(next.water), arg_field(next.load), arg_field(ground),
                  arg_field(now.change), arg_field(now.water), arg_field(now.load), arg_field(east),
                  arg_field(south), arg_field(rain), arg_field(strength), arg_float(1 / cell),
                  arg_float(1 / (cell * steps)));
        swap_fields(&now.change, &next.change);
        swap_fields(&now.water, &next.water);
        swap_fields(&now.load, &next.load);
        op_progress(call, (double)step / steps);
    }
    OP_LAUNCH(call, "erosion/water_flow", "end_flood", grid, arg_field(next.change),
              arg_field(next.water), arg_field(next.load), arg_field(now.change),
              arg_field(now.water), arg_field(now.load), arg_field(east), arg_field(south),
              arg_float(cell), arg_float(sqrt(9.81 * cell / GRAVITY)));
    op_keep_field(call, CHANGE_SLOT, next.change);
    op_keep_field(call, DEPTH_SLOT, next.water);
    op_keep_field(call, SPEED_SLOT, next.load);
}

static void flood_run(op_call *call)
{
    give_change(call, grain_result(call, CHANGE_SLOT, OP_CUBIC));
    op_give(call, "depth", grain_result(call, DEPTH_SLOT, OP_LINEAR));
    op_give(call, "velocity", grain_result(call, SPEED_SLOT, OP_LINEAR));
}

const op op_water_flow = {
    .name = "water_flow",
    .summary = "Floods the land with a storm, whose water scours channels and silts up pools.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = flood_solve,
    .solved_window = flood_window,
    .solve_bytes = 60,
    .solve_work = 12 * STEPS,
    .run = flood_run,
    .sample = "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 2400, \"gain\": 0.45, "
              "\"amplitude\": 400}, \"sample\": {\"op\": \"water_flow\", \"input\": \"@hills\", "
              "\"grain\": 32}}}",
};
