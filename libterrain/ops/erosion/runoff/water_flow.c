// Shallow water by virtual pipes with friction (Bates, Horritt and Fewtrell 2010), carrying
// sediment. Both cells of an edge use one stored flow, so neither water nor sediment is lost but
// over the border.
#include "launchers/erosion/runoff/water_flow.h"
#include "launchers/erosion/runoff/pipes_over_seams.h"
#include "ops/erosion/detail.h"
#include "ops/erosion/grain.h"
#include "ops/hydrology/ghosts.h"
#include "ops/sampling.h"
#include "ops/seams.h"
#include "ops/solution.h"
#include "ops/stretch.h"

#include <math.h>

enum { USUAL_CELLS = 320, USUAL_STEPS = 400, MOST_STEPS = 20000 };
enum { DEPTH_SLOT = 4, SPEED_SLOT, EAST_SLOT, NORTH_SLOT };

// Gravity in cells a step squared. It sets the length of a step.
#define GRAVITY 0.2

static const op_setting settings[] = {
    OP_INPUT("Heights that the storm falls on."),
    {"rain", OP_FIELD, "m", 0, 100, 0.3, .help = "The depth of water that falls, all told."},
    {"duration", OP_NUMBER, "s", 0.01, 1e6, .optional = true,
     .help = "How long it rains. Without it, while fast water crosses 100 cells: about 200 s on a "
             "4 km world."},
    {"strength", OP_FIELD, NULL, 0, 4, 1, .help = "How much the water can carry."},
    {"grain", OP_NUMBER, "m", 0, 1e5, .help = "The size of a cell; 0 takes 1/320 of the world."},
    OP_MASK,
};

static const op_port ports[] = {
    CHANGE_PORTS,
    LOST_PORT,
    {"depth", OP_FIELD, "m", .help = "Of the water when the rain ends."},
    {"velocity", OP_FIELD, "m/s", .help = "Its speed then."},
    {"velocity_x", OP_FIELD, "m/s", .help = "Its velocity to the east."},
    {"velocity_y", OP_FIELD, "m/s", .help = "Its velocity to the north."},
};

typedef struct {
    field change, water, load;
} flood;

static flood dry_flood(op_call *call, window area)
{
    flood state;
    state.change = op_zeros(call, area);
    state.water = op_zeros(call, area);
    state.load = op_zeros(call, area);
    return state;
}

static window flood_window(const node *self, const world *place)
{
    return grain_window(place, node_number(self, "grain"), USUAL_CELLS);
}

static double seconds_a_step(window area)
{
    return sqrt(GRAVITY * lattice_spacing(area.lattice) / 9.81);
}

static double step_count(const node *self, window area)
{
    return node_value_of(self, "duration")->given
               ? ceil(node_number(self, "duration") / seconds_a_step(area))
               : USUAL_STEPS;
}

static bool flood_load(node *self, const node_loader *loader, terrain_error **error)
{
    if (!loader->world) {
        return true;
    }
    window area = flood_window(self, loader->world);
    return step_count(self, area) <= MOST_STEPS ||
           node_fail(self, "duration", error, TERRAIN_OVER_LIMIT,
                     "must be at most %.4g s on cells of %.4g m; lower it, or raise the grain",
                     0.999 * MOST_STEPS * seconds_a_step(area), lattice_spacing(area.lattice));
}

static void keep_flood(op_call *call, field ground, flood last, field east, field south)
{
    window area = call->domain.window;
    double cell = lattice_spacing(area.lattice);
    field kept[NORTH_SLOT + 1], change = op_scratch(call, area), lost = op_scratch(call, area);
    for (int slot = DEPTH_SLOT; slot <= NORTH_SLOT; slot++) {
        op_keep_field(call, slot, kept[slot] = op_scratch(call, area));
    }
    launch_end_flood(call, weighing(each_vector(area), 4), change, lost, kept[DEPTH_SLOT],
                     kept[SPEED_SLOT], kept[EAST_SLOT], kept[NORTH_SLOT], ground, last.change,
                     last.water, last.load, east, south, op_map_stretch(call, area),
                     arg_float(cell), arg_float(cell / seconds_a_step(area)));
    if (call->world->planet) {
        launch_turn_to_compass(call, each_vector(area), kept[EAST_SLOT], kept[NORTH_SLOT],
                               op_stretch(call));
    }
    for (int slot = DEPTH_SLOT; slot <= NORTH_SLOT; slot++) {
        seams_mend(call, kept[slot], OP_LINEAR);
    }
    seams_mend(call, change, OP_CUBIC);
    seams_mend(call, ground, OP_CUBIC);
    keep_change(call, coarse_change_of(call, ground, change));
    keep_lost(call, mean_of(call, lost));
}

// The ghosts of a planet's sheet, as hydrology/ghosts.h gives them. Elsewhere they are constants.
typedef struct {
    field homes, kin;
} pouring;

static pouring pouring_on(op_call *call, window area)
{
    pouring ghosts = {field_constant(area, 0), field_constant(area, 0)};
    if (call->world->planet) {
        ghosts.homes = ghost_homes(call, area);
        ghosts.kin = ghost_kin(call, area);
    }
    return ghosts;
}

static void touch_up_flood(op_call *call, flood now, field east, field south)
{
    const field shared[] = {now.change, now.water, now.load, east, south};
    // A planet's ghosts have no pipes of their own.
    for (size_t i = 0; i < COUNT_OF(shared) - (call->world->planet ? 2 : 0); i++) {
        seams_touch_up(call, shared[i], OP_NEAREST);
    }
}

static void flood_solve(op_call *call)
{
    window area = call->domain.window;
    op_grid grid = weighing(each_vector(area), 6);
    double cell = lattice_spacing(area.lattice);
    field ground = bridged_input(call, area);
    field rain = op_input(call, "rain"), strength = op_clone(call, op_input(call, "strength"));
    op_scope scope = op_scope_begin(call);
    flood now = dry_flood(call, area), next = dry_flood(call, area);
    field east = op_zeros(call, area), south = op_zeros(call, area);
    field next_east = op_scratch(call, area), next_south = op_scratch(call, area);
    field stretch = op_map_stretch(call, area);
    pouring ghosts = pouring_on(call, area);
    seams_mend(call, ground, OP_NEAREST);
    int steps = (int)step_count(call->node, area);
    for (int step = 0; step < steps && op_is_live(call); step++) {
        launch_drive_pipes(call, grid, next_east, next_south, east, south, ground, now.change,
                           now.water, stretch, arg_float(1 / cell), arg_float(GRAVITY));
        swap_fields(&east, &next_east);
        swap_fields(&south, &next_south);
        if (call->world->planet) {
            launch_shut_ghosts_pipes(call, each_vector(area), east, south, ghosts.homes);
        }
        launch_move_water(call, grid, next.change, next.water, next.load, ground, now.change,
                          now.water, now.load, east, south, rain, strength, stretch,
                          arg_float(1 / cell), arg_float(1 / (cell * steps)));
        if (call->world->planet) {
            launch_pour_into_homes(call, each_vector(area), next.water, next.load, now.water,
                                   now.load, east, south, ghosts.homes, ghosts.kin);
        }
        swap_fields(&now.change, &next.change);
        swap_fields(&now.water, &next.water);
        swap_fields(&now.load, &next.load);
        touch_up_flood(call, now, east, south);
        op_progress(call, (double)step / steps);
    }
    OP_SCOPE_KEEP(scope, now.change, now.water, now.load, east, south);
    keep_flood(call, ground, now, east, south);
}

static void flood_run(op_call *call)
{
    give_change(call, fading_out(call, refined_change(call, kept_change(call), OP_CUBIC, 0)));
    give_lost(call);
    for (int slot = DEPTH_SLOT; slot <= NORTH_SLOT; slot++) {
        if (op_wants(call, ports[slot].name)) {
            op_give(call, ports[slot].name, fading_out(call, grain_result(call, slot, OP_LINEAR)));
        }
    }
}

const op op_water_flow = {
    .name = "water_flow",
    .summary = "Floods the land with a storm, whose water scours channels and silts up pools.",
    .reach = OP_WORLD,
    .revision = 2,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .load = flood_load,
    .solve = flood_solve,
    .solved_window = flood_window,
    .solve_bytes = 76,
    .solve_work = 12 * USUAL_STEPS,
    .run = flood_run,
    .sample = "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 2400, \"gain\": 0.45, "
              "\"amplitude\": 400}, \"sample\": {\"op\": \"water_flow\", \"input\": \"@hills\", "
              "\"grain\": 32, \"duration\": 160}}}",
};
