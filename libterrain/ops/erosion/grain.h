// For simulations whose cells are a size in metres, so that every resolution shows one landscape.
#pragma once

#include "ops/launch.h"

// Square cells that cover the world. A `cell` of 0 puts `usual_count` along its longer side.
window grain_window(const world *place, double cell, int usual_count);

// In `run`: a field that `solve` kept, at the call's samples.
field grain_result(op_call *call, int slot, op_interpolation method);

// Fills the ports of CHANGE_PORTS from `input` and a change to it, under `mask`.
void give_change(op_call *call, field change);

// A scratch of zeros.
field zeroed_scratch(op_call *call, window area);

// A float2: the way that a wind from this bearing blows, in columns and rows.
op_argument arg_downwind(double bearing);

#define CHANGE_PORTS                                                                               \
    {"output", OP_FIELD, "m", .help = "The eroded heights."},                                      \
        {"wear", OP_FIELD, "m", .help = "Depth removed.", .interpolation = OP_LINEAR},             \
    {                                                                                              \
        "sediment", OP_FIELD, "m", .help = "Depth laid down.", .interpolation = OP_LINEAR          \
    }
