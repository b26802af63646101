// Ice follows the rivers for as long as the snow gathered upstream outweighs the melt. Around each
// point of such a stream it scoops a bowl, wider and deeper the more ice there is. A row of bowls
// is a trough, and a small one ends high in a large one's wall. The first bowls share a level
// floor, which makes a cirque, and where bowls meet they leave an arete.
#include "launchers/erosion/ice/glacier.h"
#include "kernels/erosion/ice/lib/ice.h"
#include "launchers/erosion/ice/streams.h"
#include "launchers/erosion/ice/troughs.h"
#include "ops/directions.h"
#include "ops/erosion/grain.h"
#include "ops/hydrology/drainage.h"
#include "ops/hydrology/outlets.h"
#include "ops/sampling.h"
#include "ops/seams.h"
#include "ops/solution.h"
#include "ops/stretch.h"

#include <math.h>

enum { OUTPUT, WEAR, SEDIMENT, ICE, LOST };
// Slots after the ports run out, so the moraines take that of their port.
enum { GROUND_SLOT = OP_MOST_PORTS, CUT_SLOT, ICE_SLOT, ROUGH_SLOT, MORAINE_SLOT = SEDIMENT };

// The gradient of a cirque's floor, and of a trough's between its steps.
#define FLOOR_SLOPE 0.04
// In cells: the smallest bumps that the ice takes notice of, and the gullies that walls inherit.
#define FINEST_BUMPS 2
#define FINEST_GULLIES 5
// In widths: the radius of the land that steers a stream of ice.
#define SURROUNDINGS 0.9
// Passes, which together spread the surface of the ice over about three cells.
enum { ICE_SMOOTHING = 18 };
// The share of the rock that may end in moraines. Meltwater takes the rest out of the world.
#define MOST_RUBBLE 0.5

static const op_setting settings[] = {
    OP_INPUT("Heights with river valleys."),
    {"snow_line", OP_FIELD, "m", .help = "Ice gathers above this height and melts below it."},
    {"width", OP_NUMBER, "m", 10, 1e5, 600, .help = "Of the largest troughs, from rim to rim."},
    {"depth", OP_NUMBER, "m", 0, 1e4, 60,
     .help =
         "How far the largest are dug below the old river, and their basins twice as far. More "
         "than a quarter of the width counts as a quarter. Dug below the sea, they are fjords."},
    {"melt", OP_NUMBER, NULL, 0, 100, 0.6,
     .help = "How much snow land below the line melts, for each part that as much land above it "
             "gathers. Higher values end the tongues sooner."},
    {"moraine", OP_NUMBER, "m", 0, 1000, 20,
     .help = "The height of the banks of rubble round the tongues, up to 1/24 of the width and to "
             "what the ice has cut."},
    OP_MASK,
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "The land, once the ice has gone."},
    DEPTH_PORT("wear", "The depth of rock that was removed."),
    DEPTH_PORT("sediment", "The depth of the moraines."),
    DEPTH_PORT("ice", "The thickness of the ice; add it to the output to show it."),
    DEPTH_PORT("lost", "The part of the wear that meltwater took out of the world."),
};

static window glacier_window(const node *self, const world *place)
{
    return grain_window(place, node_number(self, "width") / (2 * RADIUS), 1);
}

// Along the rivers: see size_streams.
typedef struct {
    field sizes, floors, left, force;
} streams;

// How much melts depends on how far the ice gets. The first estimate melts too much and the second
// too little, so the third adds to the second wherever that has left ice.
static field gather_melt(op_call *call, field ground, field confined, field receivers,
                         field gathered, field stretch)
{
    op_scope scope = op_scope_begin(call);
    field melted = field_constant(ground.window, 0), loss = op_scratch(call, ground.window);
    for (int estimate = 0; estimate < 3; estimate++) {
        launch_ice_loss(call, each_vector(ground.window), loss, ground, confined,
                        op_input(call, "snow_line"), gathered, melted,
                        estimate == 2 ? loss : field_constant(ground.window, 0), stretch,
                        arg_float(op_number(call, "melt")));
        melted = drainage_gather(call, receivers, loss);
    }
    OP_SCOPE_KEEP(scope, melted);
    return melted;
}

// Ice digs below the sea, so on a planet it ends only where that is deeper than it could dig.
static field fjord_mouths(op_call *call, field ground)
{
    return call->world->planet ? outlets_at_most(call, ground, -2 * op_number(call, "depth"))
                               : field_constant(ground.window, 0);
}

static void measure_floor(double across, double up, float *rise, const void *cell)
{
    *rise = (float)(FLOOR_SLOPE * *(const double *)cell *
                    sqrt(bounded_stretch(across) * bounded_stretch(up)));
}

// How far a floor climbs from one cell to the next.
static field floor_rise(op_call *call, window area)
{
    double cell = lattice_spacing(area.lattice);
    return call->world->stretch ? op_planes_of_stretch(call, area, 1, measure_floor, &cell)
                                : field_constant(area, (float)(FLOOR_SLOPE * cell));
}

static streams find_streams(op_call *call, field ground, field stretch)
{
    window area = ground.window;
    double cell = lattice_spacing(area.lattice), width = op_number(call, "width");
    streams flow = {op_scratch(call, area)};
    flow.left = op_scratch(call, area);
    flow.force = op_scratch(call, area);
    op_scope scope = op_scope_begin(call);
    field snow = op_scratch(call, area), low = op_scratch(call, area),
          high = op_scratch(call, area);
    field surroundings = smoothed_ground(call, area, SURROUNDINGS * width);
    field route = op_scratch(call, area);
    launch_ice_gain(call, each_vector(area), snow, route, ground, surroundings,
                    op_input(call, "snow_line"), stretch);
    field receivers = drainage_route(call, route, (drainage_options){fjord_mouths(call, ground)});
    field gathered = drainage_gather(call, receivers, snow);
    field confined = op_scratch(call, area), rugged = op_scratch(call, area);
    launch_ice_confinement(call, weighing(each_vector(area), 16), confined, rugged, ground, stretch,
                           arg_float(cell));
    field melted = gather_melt(call, ground, confined, receivers, gathered, stretch);
    field base = op_scratch(call, area);
    launch_ice_base(call, weighing(each_vector(area), 10), base, ground, stretch, arg_float(cell));
    launch_size_streams(call, weighing(each_vector(area), 8), flow.sizes, flow.left, flow.force,
                        low, high, ground, op_input(call, "snow_line"),
                        drainage_breach(call, receivers, ground), base, confined, rugged, gathered,
                        melted, arg_float(op_number(call, "melt")),
                        arg_float(fmin(op_number(call, "depth"), width / 4)), arg_float(cell),
                        arg_frame(call, area));
    seams_mend(call, flow.sizes, OP_NEAREST);
    seams_mend(call, flow.left, OP_NEAREST);
    seams_mend(call, flow.force, OP_NEAREST);
    flow.floors = drainage_climb(call, receivers, floor_rise(call, area), low, high);
    OP_SCOPE_KEEP(scope, flow.floors);
    return flow;
}

static field softened(op_call *call, field rough, int passes)
{
    op_scope scope = op_scope_begin(call);
    field spares[2] = {op_scratch(call, rough.window)};
    spares[1] = op_scratch(call, rough.window);
    for (int pass = 0; pass < passes; pass++) {
        launch_soften_ice(call, weighing(each_vector(rough.window), 3), spares[pass % 2], rough);
        rough = spares[pass % 2];
        seams_touch_up(call, rough, OP_CUBIC);
    }
    seams_mend(call, rough, OP_CUBIC);
    OP_SCOPE_KEEP(scope, rough);
    return rough;
}

// How far the surface of the ice stands above `ground`. It is smoother than its bed.
static field ice_in(op_call *call, field ground, field cut, field margin)
{
    window area = ground.window;
    field ice = op_scratch(call, area);
    op_scope scope = op_scope_begin(call);
    launch_fill_with_ice(call, each_vector(area), ice, ground, cut, margin,
                         op_input(call, "snow_line"), arg_float(lattice_spacing(area.lattice)));
    launch_ice_over_ground(call, each_vector(area), ice, softened(call, ice, ICE_SMOOTHING),
                           ground);
    op_scope_end(scope);
    return ice;
}

// What the ice has shaped, before the input's own detail is put back.
typedef struct {
    field ground, cut, ice, rough, banks;
    double bank_height, lost_share;
} troughs;

// `into` has a field for each port.
static void fill_ports(op_call *call, const troughs *shaped, field mask, const field *into)
{
    double cell = lattice_spacing(glacier_window(call->node, call->world).lattice);
    const planet *globe = call->world->planet;
    field directions = globe ? op_directions(call) : field_constant(call->domain.window, 0);
    launch_glacier_ports(
        call, weighing(each_vector(call->domain.window), 8), arg_positions(call), into[OUTPUT],
        into[WEAR], into[SEDIMENT], into[ICE], into[LOST], op_input(call, "input"), shaped->ground,
        shaped->cut, shaped->ice, shaped->rough, shaped->banks, mask,
        arg_float(shaped->bank_height), arg_float(shaped->lost_share),
        arg_long2(call->world->bounds.west, call->world->bounds.south), arg_float(cell),
        arg_float(lattice_spacing(call->domain.window.lattice) / cell), directions,
        arg_float(globe ? globe->radius / cell : 0),
        arg_float2(coordinate_to_metres(world_period(call->world, 0)) / cell,
                   coordinate_to_metres(world_period(call->world, 1)) / cell));
}

static troughs scoop(op_call *call, field ground, field even, field stretch)
{
    op_scope scope = op_scope_begin(call);
    window area = ground.window;
    float_argument cell = arg_float(lattice_spacing(area.lattice));
    streams flow = find_streams(call, ground, stretch);
    int reach = (int)ceil(WALL_REACH / least_stretch(call->world));
    field cut = op_scratch(call, area), margin = op_scratch(call, area),
          banks = op_scratch(call, area);
    launch_scoop_bowls(call, weighing(each_vector(area), reach * reach / 2.0), cut, margin, banks,
                       ground, flow.sizes, flow.floors, flow.left, flow.force, stretch,
                       arg_int(reach), cell, arg_frame(call, area));
    seams_mend(call, cut, OP_CUBIC);
    seams_mend(call, margin, OP_CUBIC);
    troughs shaped = {softened(call, ground, 1), .banks = banks};
    margin = softened(call, margin, 2);
    shaped.ice = ice_in(call, shaped.ground, cut, margin);
    shaped.cut = op_scratch(call, area);
    shaped.rough = op_scratch(call, area);
    field soft_cut = softened(call, cut, 1);
    launch_weather_bowls(call, weighing(each_vector(area), 10), shaped.cut, shaped.rough, soft_cut,
                         margin, ground, even, cell, arg_frame(call, area));
    OP_SCOPE_KEEP(scope, shaped.ground, shaped.cut, shaped.ice, shaped.rough, shaped.banks);
    return shaped;
}

// mean_of() knows the ground under a planet's cells, but not that under a wide map's.
static double volume_of(op_call *call, field depths)
{
    return mean_of(call, call->world->stretch ? op_times_ground(call, depths) : depths);
}

// Moraines are no higher than the rock that was cut can build.
static void heap_moraines(op_call *call, troughs *shaped, field even, field stretch)
{
    window area = even.window;
    double cell = lattice_spacing(area.lattice);
    field placed = op_scratch(call, area), into[COUNT_OF(ports)] = {0};
    launch_place_moraines(call, weighing(each_vector(area), 3), placed, shaped->banks, even,
                          op_input(call, "snow_line"), stretch, arg_float(cell));
    shaped->banks = placed;
    into[WEAR] = op_scratch(call, area);
    fill_ports(call, shaped, field_constant(area, 1), into);
    double room = volume_of(call, placed), wear = volume_of(call, into[WEAR]);
    shaped->bank_height =
        room > 0 ? fmin(fmin(op_number(call, "moraine"), cell), MOST_RUBBLE * wear / room) : 0;
    shaped->lost_share = wear > 0 ? 1 - shaped->bank_height * room / wear : 0;
}

static void glacier_solve(op_call *call)
{
    window area = call->domain.window;
    double cell = lattice_spacing(area.lattice);
    field ground = op_clone(call, smoothed_ground(call, area, FINEST_BUMPS * cell));
    field even = op_clone(call, smoothed_ground(call, area, FINEST_GULLIES * cell));
    field stretch = op_bounded_stretch(call, area);
    troughs shaped = scoop(call, ground, even, stretch);
    heap_moraines(call, &shaped, even, stretch);
    const field kept[] = {shaped.cut, shaped.ice, shaped.rough, shaped.banks};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        seams_mend(call, kept[i], OP_CUBIC);
    }
    op_keep_field(call, GROUND_SLOT, shaped.ground);
    op_keep_field(call, CUT_SLOT, shaped.cut);
    op_keep_field(call, ICE_SLOT, shaped.ice);
    op_keep_field(call, ROUGH_SLOT, shaped.rough);
    op_keep_field(call, MORAINE_SLOT, shaped.banks);
    keep_number(call, MORAINE_SLOT, shaped.bank_height);
    keep_number(call, LOST, shaped.lost_share);
}

static void glacier_run(op_call *call)
{
    troughs shaped = {.bank_height = kept_number(call, MORAINE_SLOT),
                      .lost_share = kept_number(call, LOST)};
    shaped.ground = grain_result(call, GROUND_SLOT, OP_CUBIC);
    shaped.cut = grain_result(call, CUT_SLOT, OP_CUBIC);
    shaped.ice = grain_result(call, ICE_SLOT, OP_CUBIC);
    shaped.rough = grain_result(call, ROUGH_SLOT, OP_CUBIC);
    shaped.banks = grain_result(call, MORAINE_SLOT, OP_CUBIC);
    field into[COUNT_OF(ports)];
    for (size_t port = 0; port < COUNT_OF(ports); port++) {
        into[port] = op_output(call, ports[port].name);
    }
    fill_ports(call, &shaped, fading_out(call, op_input(call, "mask")), into);
}

const op op_glacier = {
    .name = "glacier",
    .summary = "Carves cirques, aretes, troughs, hanging valleys and fjords, and leaves moraines.",
    .reach = OP_WORLD,
    .revision = 2,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = glacier_solve,
    .solved_window = glacier_window,
    .solve_bytes = 144,
    .solve_work = 500,
    .run = glacier_run,
    .sample = "{\"nodes\": {\"peaks\": {\"op\": \"noise\", \"fractal\": \"billow\", "
              "\"wavelength\": 3000, \"amplitude\": 900}, \"sample\": {\"op\": \"glacier\", "
              "\"input\": \"@peaks\", \"snow_line\": 100, \"width\": 900}}}",
};
