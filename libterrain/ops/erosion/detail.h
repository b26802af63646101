// Brings a change that was simulated on cells of its own to the samples of a request.
//
// Added as it is, the change keeps all of the input's finer detail. That is wrong at a cliff that
// has been worn or buried: its sharp edge would stay behind as a row of spikes. There the
// simulated surface replaces the input.
#pragma once

#include "kernels/erosion/lib/detail_margin.h"
#include "ops/call.h"

typedef struct {
    field change, surface, cliffs;
} coarse_change;

// `ground` covers the window of `change`.
coarse_change coarse_change_of(op_call *call, field ground, field change);

// The change to `input` at the call's samples. Unless `burial` is 0, sediment of that depth in
// metres hides the detail under it too.
field refined_change(op_call *call, coarse_change coarse, op_interpolation method, double burial);

// For world operators: `solve` keeps a change in the slots after the ports, for `run`.
void keep_change(op_call *call, coarse_change coarse);
coarse_change kept_change(const op_call *call);
