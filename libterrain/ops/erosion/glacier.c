// Ice follows the rivers for as long as the snow gathered upstream outweighs the melt. Around each
// point of such a stream it scoops a bowl, sized by the ice that passes. A row of bowls is a
// U-shaped trough, and the first of the row is a cirque.
#include "ops/erosion/grain.h"
#include "ops/filters/smoothing.h"
#include "ops/hydrology/drainage.h"
#include "ops/solution.h"

// REACH is the widest bowl's radius in cells, as in glacier.cl.
enum { REACH = 12 };
enum { CUT_SLOT = 3, GROUND_SLOT, ICE_SLOT };

static const op_setting settings[] = {
    OP_INPUT("Heights with river valleys."),
    {"snow_line", OP_FIELD, "m", .help = "Ice gathers above this height and melts below it."},
    {"width", OP_NUMBER, "m", 10, 1e5, 600, .help = "Of the largest troughs, from rim to rim."},
    {"depth", OP_NUMBER, "m", 0, 1e4, 40, .help = "How far they are dug below the old river."},
    {"melt", OP_NUMBER, NULL, 0, 100, 1, .help = "Higher values end the tongues sooner."},
    OP_MASK,
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "The rock, once the ice has gone."},
    {"wear", OP_FIELD, "m", .help = "Depth removed."},
    {"ice", OP_FIELD, "m", .help = "The thickness of the ice; add it to the output to show it."},
};

static window glacier_window(const node *self, const world *place)
{
    return grain_window(place, node_number(self, "width") / (1.6 * REACH), 1);
}

// From 0 where no ice flows to 1 in the largest streams.
static field stream_sizes(op_call *call, field ground)
{
    window area = ground.window;
    field snow = op_scratch(call, area), melt = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/glacier", "ice_budget", each_vector(area), arg_field(snow),
              arg_field(melt), arg_field(ground), arg_setting(call, "snow_line"));
    field receivers = drainage_route(call, ground, (drainage_options){0});
    field sizes = op_scratch(call, area);
    field gathered = drainage_gather(call, receivers, snow);
    field melted = drainage_gather(call, receivers, melt);
    OP_LAUNCH(call, "erosion/glacier", "size_streams", each_vector(area), arg_field(sizes),
              arg_field(gathered), arg_field(melted), arg_setting(call, "melt"));
    DROP_FIELDS(call, snow, melt, receivers, gathered, melted);
    return sizes;
}

// Takes out the ribs where one bowl meets the next.
static field softened(op_call *call, field rough)
{
    field soft = op_scratch(call, rough.window);
    OP_LAUNCH(call, "erosion/glacier", "soften", weighing(each_vector(rough.window), 3),
              arg_field(soft), arg_field(rough));
    return soft;
}

static void glacier_solve(op_call *call)
{
    window area = call->domain.window;
    double cell = lattice_spacing(area.lattice);
    field ground = smoothed_input(call, "input", area, 2 * cell);
    field sizes = stream_sizes(call, ground);
    field cut = op_scratch(call, area), ice = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/glacier", "scoop_bowls",
              weighing(each_vector(area), 4 * REACH * REACH), arg_field(cut), arg_field(ice),
              arg_field(ground), arg_field(sizes), arg_float(cell), arg_setting(call, "depth"));
    op_keep_field(call, CUT_SLOT, softened(call, cut));
    op_keep_field(call, GROUND_SLOT, softened(call, ground));
    op_keep_field(call, ICE_SLOT, softened(call, ice));
}

static void glacier_run(op_call *call)
{
    field cut = grain_result(call, CUT_SLOT, OP_CUBIC);
    field ground = grain_result(call, GROUND_SLOT, OP_CUBIC);
    field ice = grain_result(call, ICE_SLOT, OP_CUBIC);
    OP_LAUNCH(call, "erosion/glacier", "glacier_ports", each_vector(call->domain.window),
              arg_field(op_output(call, "output")), arg_field(op_output(call, "wear")),
              arg_field(op_output(call, "ice")), arg_setting(call, "input"), arg_field(cut),
              arg_field(ground), arg_field(ice), arg_setting(call, "mask"),
              arg_float(op_number(call, "width") / 60));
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
    .solve_bytes = 64,
    .solve_work = 900,
    .run = glacier_run,
    .sample = "{\"nodes\": {\"peaks\": {\"op\": \"noise\", \"fractal\": \"billow\", "
              "\"wavelength\": 3000, \"amplitude\": 900}, \"sample\": {\"op\": \"glacier\", "
              "\"input\": \"@peaks\", \"snow_line\": 150}}}",
};
