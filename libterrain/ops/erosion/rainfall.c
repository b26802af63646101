// Follows the air that reaches each place. Rising to a new height makes cloud, which rains out
// downwind; air that has been higher than the ground below it is dry until it recovers.
#include "ops/erosion/grain.h"
#include "ops/filters/smoothing.h"
#include "ops/solution.h"

enum { USUAL_CELLS = 160, RAIN_SLOT = 1 };

static const op_setting settings[] = {
    OP_INPUT("Heights that the wind crosses. Give the sea a level surface."),
    {"direction", OP_NUMBER, "degrees", 0, 360, 270, .help = "The bearing that the wind is from."},
    {"lift", OP_NUMBER, "m", 1, 1e5, 300,
     .help = "A sudden rise of this height doubles the rain, and a fall of it halves the rain."},
    {"drift", OP_NUMBER, "m", 1, 1e6, 1500, .help = "How far cloud travels as half of it falls."},
    {"recovery", OP_NUMBER, "m", 1, 1e7, 20000,
     .help = "How far dried air travels as it regains half of its moisture."},
    {"grain", OP_NUMBER, "m", 0, 1e6,
     .help = "The size of a cell; the air ignores smaller hills. 0 takes 1/160 of the world."},
    OP_MASK,
};

static const op_port ports[] = {
    {"output", OP_FIELD, .help = "Relative rainfall, 1 on a plain: the rain of erode and flow."},
};

static window rainfall_window(const node *self, const world *place)
{
    return grain_window(place, node_number(self, "grain"), USUAL_CELLS);
}

static void rainfall_solve(op_call *call)
{
    window area = call->domain.window;
    double cell = lattice_spacing(area.lattice);
    field ground = smoothed_input(call, "input", area, 4 * cell);
    field rain = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/rainfall", "follow_air",
              weighing(each_vector(area), 4 * (double)greater(area.columns, area.rows)),
              arg_field(rain), arg_field(ground), arg_downwind(op_number(call, "direction")),
              arg_setting(call, "lift"), arg_float(cell / op_number(call, "drift")),
              arg_float(cell / op_number(call, "recovery")));
    op_keep_field(call, RAIN_SLOT, rain);
}

static void rainfall_run(op_call *call)
{
    OP_LAUNCH(call, "erosion/rainfall", "rain_port", each_vector(call->domain.window),
              arg_field(op_output(call, "output")),
              arg_field(grain_result(call, RAIN_SLOT, OP_CUBIC)), arg_setting(call, "input"),
              arg_setting(call, "mask"));
}

const op op_rainfall = {
    .name = "rainfall",
    .summary = "Finds the wet windward slopes and the rain shadow behind them.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = rainfall_solve,
    .solved_window = rainfall_window,
    .solve_bytes = 24,
    .solve_work = 4 * USUAL_CELLS,
    .run = rainfall_run,
    .sample = "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 2400, "
              "\"amplitude\": 500}, \"sample\": {\"op\": \"rainfall\", \"input\": \"@hills\", "
              "\"grain\": 48}}}",
};
