// Ice follows the rivers for as long as the snow gathered upstream outweighs the melt. Around each
// point of such a stream it scoops a bowl. A row of bowls is a U-shaped trough. The trough's floor
// climbs more gently than the river did, so the first bowl lies deep in the mountain: a cirque.
#include "kernels/erosion/lib/ice.h"
#include "ops/erosion/grain.h"
#include "ops/filters/smoothing.h"
#include "ops/hydrology/drainage.h"
#include "ops/solution.h"

#include <math.h>

enum { OUTPUT, WEAR, SEDIMENT, ICE, LOST };
// Slots after the ports run out, so the moraines take that of their port.
enum { GROUND_SLOT = OP_MOST_PORTS, CUT_SLOT, ICE_SLOT, ROUGH_SLOT, MORAINE_SLOT = SEDIMENT };

// The steepest that a floor climbs, until it lies as far below the river as it may.
#define FLOOR_SLOPE 0.09
// The share of the rock that may end in moraines. Meltwater takes the rest out of the world.
#define MOST_RUBBLE 0.5

static const op_setting settings[] = {
    OP_INPUT("Heights with river valleys."),
    {"snow_line", OP_FIELD, "m", .help = "Ice gathers above this height and melts below it."},
    {"width", OP_NUMBER, "m", 10, 1e5, 600, .help = "Of the largest troughs, from rim to rim."},
    {"depth", OP_NUMBER, "m", 0, 1e4, 40,
     .help = "How far they are dug below the old river; more than a quarter of the width counts as "
             "a quarter."},
    {"melt", OP_NUMBER, NULL, 0, 100, 0.6,
     .help = "How much snow land below the line melts, for each part that as much land above it "
             "gathers. Higher values end the tongues sooner."},
    {"moraine", OP_NUMBER, "m", 0, 1000, 12,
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

typedef struct {
    // From 0 where no ice flows to 1 in the largest streams.
    field sizes;
    field floors;
    // From 0 above the snow line to 1 well below it.
    field melt;
} streams;

static streams find_streams(op_call *call, field ground, double cell)
{
    window area = ground.window;
    field snow = op_scratch(call, area), melt = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/glacier", "ice_budget", each_vector(area), arg_field(snow),
              arg_field(melt), arg_field(ground), arg_setting(call, "snow_line"));
    field receivers = drainage_route(call, ground, (drainage_options){0});
    field gathered = drainage_gather(call, receivers, snow);
    field melted = drainage_gather(call, receivers, melt);
    field sizes = op_scratch(call, area), low = op_scratch(call, area),
          high = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/glacier", "size_streams", each_vector(area), arg_field(sizes),
              arg_field(low), arg_field(high), arg_field(ground), arg_field(gathered),
              arg_field(melted), arg_setting(call, "melt"),
              arg_float(fmin(op_number(call, "depth"), op_number(call, "width") / 4)),
              arg_float(cell));
    field rise = field_constant(area, (float)(FLOOR_SLOPE * cell));
    field floors = drainage_climb(call, receivers, rise, low, high);
    DROP_FIELDS(call, snow, receivers, gathered, melted, low, high);
    return (streams){sizes, floors, melt};
}

// Takes out the ribs where one bowl meets the next.
static field softened(op_call *call, field rough)
{
    field soft = op_scratch(call, rough.window);
    OP_LAUNCH(call, "erosion/glacier", "soften", weighing(each_vector(rough.window), 3),
              arg_field(soft), arg_field(rough));
    return soft;
}

// What the ice has shaped, before the input's own detail is put back.
typedef struct {
    field ground, cut, ice, rough, banks;
    double bank_height, lost_share;
} troughs;

// `into` has a field for each port.
static void fill_ports(op_call *call, const troughs *shaped, field mask, const field *into)
{
    OP_LAUNCH(call, "erosion/glacier", "glacier_ports",
              weighing(each_vector(call->domain.window), 3), arg_field(into[OUTPUT]),
              arg_field(into[WEAR]), arg_field(into[SEDIMENT]), arg_field(into[ICE]),
              arg_field(into[LOST]), arg_setting(call, "input"), arg_field(shaped->ground),
              arg_field(shaped->cut), arg_field(shaped->ice), arg_field(shaped->rough),
              arg_field(shaped->banks), arg_field(mask), arg_float(shaped->bank_height),
              arg_float(shaped->lost_share),
              arg_float(lattice_spacing(glacier_window(call->node, call->world).lattice)));
}

// The share of the wear that the moraines do not hold.
static double lost_share(op_call *call, const troughs *shaped)
{
    window area = call->domain.window;
    field into[COUNT_OF(ports)] = {
        [WEAR] = op_scratch(call, area), [SEDIMENT] = op_scratch(call, area)};
    fill_ports(call, shaped, field_constant(area, 1), into);
    double wear = mean_of(call, into[WEAR]), sediment = mean_of(call, into[SEDIMENT]);
    return wear > sediment ? 1 - sediment / wear : 0;
}

static void glacier_solve(op_call *call)
{
    window area = call->domain.window;
    double cell = lattice_spacing(area.lattice);
    field ground = smoothed_input(call, "input", area, 2 * cell);
    streams flow = find_streams(call, ground, cell);
    field cut = op_scratch(call, area), ice = op_scratch(call, area),
          rough = op_scratch(call, area);
    field banks = op_scratch(call, area), dug = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/troughs", "scoop_bowls",
              weighing(each_vector(area), 12 * RADIUS * RADIUS), arg_field(cut), arg_field(dug),
              arg_field(ice), arg_field(rough), arg_field(banks), arg_field(ground),
              arg_field(flow.sizes), arg_field(flow.floors), arg_field(flow.melt), arg_float(cell));
    troughs shaped = {0};
    op_keep_field(call, GROUND_SLOT, shaped.ground = softened(call, ground));
    op_keep_field(call, CUT_SLOT, shaped.cut = softened(call, cut));
    op_keep_field(call, ICE_SLOT, shaped.ice = softened(call, ice));
    op_keep_field(call, ROUGH_SLOT, shaped.rough = softened(call, rough));
    op_keep_field(call, MORAINE_SLOT, shaped.banks = softened(call, banks));
    double room = mean_of(call, banks), rubble = MOST_RUBBLE * mean_of(call, dug);
    DROP_FIELDS(call, cut, ice, rough, banks, dug);
    shaped.bank_height = room > 0 ? fmin(fmin(op_number(call, "moraine"), cell), rubble / room) : 0;
    keep_number(call, MORAINE_SLOT, shaped.bank_height);
    keep_number(call, LOST, lost_share(call, &shaped));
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
    fill_ports(call, &shaped, op_input(call, "mask"), into);
}

const op op_glacier = {
    .name = "glacier",
    .summary = "Widens high valleys into U-shaped troughs with cirques at their heads.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = glacier_solve,
    .solved_window = glacier_window,
    .solve_bytes = 80,
    .solve_work = 900,
    .run = glacier_run,
    .sample = "{\"nodes\": {\"peaks\": {\"op\": \"noise\", \"fractal\": \"billow\", "
              "\"wavelength\": 3000, \"amplitude\": 900}, \"sample\": {\"op\": \"glacier\", "
              "\"input\": \"@peaks\", \"snow_line\": 100, \"width\": 900}}}",
};
