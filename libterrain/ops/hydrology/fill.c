#include "ops/hydrology/drainage.h"
#include "ops/solution.h"

enum { RAISE, BREACH };

static const op_setting settings[] = {
    OP_INPUT("Heights whose depressions are to drain."),
    {"method", OP_CHOICE, OP_CHOICES("raise", "breach"),
     .help = "Raise each depression to its spill height, or cut a channel from its floor through "
             "its lowest pass."},
    OP_MASK,
    OP_CELL,
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "Heights with a way out from every cell.",
     .reshapes_input = true},
    {"depth", OP_FIELD, "m", .help = "How far each cell was raised or cut.",
     .interpolation = OP_LINEAR, .zero_outside = true},
};

static void solve(op_call *call)
{
    field input = op_input(call, "input");
    field drained;
    if (op_integer(call, "method") == BREACH) {
        drained = drainage_breach(call, drainage_route(call, input, (drainage_options){0}), input);
    } else {
        drainage_route(call, input, (drainage_options){.filled = &drained});
    }
    OP_LAUNCH(call, "hydrology/fill", "fill_depth", each_vector(input.window),
              arg_field(op_output(call, "output")), arg_field(op_output(call, "depth")),
              arg_field(input), arg_field(drained), arg_field(op_input(call, "mask")));
    op_keep_original(call, input);
}

const op op_fill = {
    .name = "fill",
    .summary = "Removes depressions, so that water from every cell reaches the border or a void.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = solve,
    .solve_bytes = 40,
    .solve_work = 120,
};
