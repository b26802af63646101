// For simulations whose cells are a size in metres, so that every resolution shows one landscape.
#pragma once

#include "ops/launch.h"

// Cells of about this size that fill the world exactly, as a sheet if it is closed.
// A `cell` of 0 puts `usual_count` along its longer side.
window grain_window(const world *place, double cell, int usual_count);

// `input` on a window, with narrow voids bridged so that water and what it carries cross them.
field bridged_input(op_call *call, window area);

// smoothed_input() of `input`, on a sheet too.
field smoothed_ground(op_call *call, window area, double radius);

// In `run`: a field that `solve` kept, at the call's samples.
field grain_result(op_call *call, int slot, op_interpolation method);

// In `run`: an effect at the call's samples, which fades out beyond the world.
field fading_out(op_call *call, field effect);

// Fills the ports of CHANGE_PORTS from `input` and a change to it, under `mask`.
void give_change(op_call *call, field change);

// For a layer that was `laid` on `input` and now lies as `lying`: fills "output", the port named
// `depth`, and LAYER_PORTS, under `mask`.
void give_layer(op_call *call, const char *depth, field laid, field lying);

// In `solve`: the mean over a window, with voids as 0. Every device adds in the same order.
double mean_of(op_call *call, field samples);

// A number that `solve` leaves for `run`, which reads 0 while planning.
void keep_number(op_call *call, int slot, double value);
double kept_number(const op_call *call, int slot);

// The depth of LOST_PORT: `solve` keeps it, and `run` gives it.
void keep_lost(op_call *call, double depth);
void give_lost(op_call *call);

// A float2: the way that a wind from this bearing blows, in columns and rows.
float2_argument arg_downwind(double bearing);

#define DEPTH_PORT(name, text)                                                                     \
    {                                                                                              \
        (name), OP_FIELD, "m", .help = (text), .interpolation = OP_LINEAR                          \
    }
#define CHANGE_PORTS                                                                               \
    {"output", OP_FIELD, "m", .help = "The eroded heights."},                                      \
        DEPTH_PORT("wear", "Depth removed."), DEPTH_PORT("sediment", "Depth laid down.")
#define LAYER_PORTS                                                                                \
    DEPTH_PORT("wear", "How much of the layer has gone from here."),                               \
        DEPTH_PORT("sediment", "How much has come here from elsewhere.")
#define LOST_PORT DEPTH_PORT("lost", "What left the world, as one even depth over all of it.")
