// Averages over any distance, at a cost that hardly depends on it.
#pragma once

#include "ops/launch.h"

// The mean of each block of `fine`, which lies exactly under `blocks`. Voids are left out.
field block_means(op_call *call, field fine, window blocks);

// The lattice to read an input on, for work that reaches `radius` metres: the request's, or a
// coarser one where the margin would otherwise dwarf the window.
lattice lattice_for_reach(lattice request, double radius);
// `area` itself, or the samples of that coarser lattice from which it is interpolated linearly.
window window_for_reach(window area, double radius);

// A setting's field on `area`, averaged under a bell that ends `radius` metres away on each axis.
// Voids are left out, and are filled where there is data within reach.
field smoothed_input(op_call *call, const char *setting, window area, double radius);
// The same, of the first result of one of the operator's stages.
field smoothed_stage(op_call *call, int stage, window area, double radius);

#define RADIUS_SETTING(metres, text)                                                               \
    {                                                                                              \
        "radius", OP_NUMBER, "m", 0, 1e5, metres, .help = (text)                                   \
    }
