// The levels of `amplify`. Every step is a stencil whose result lacks the outermost cells, so a
// level starts on a window that is larger by its steps' reach, and tiles equal the whole.
#pragma once

#include "ops/launch.h"

typedef struct {
    op_call *call;
    // Real slopes are smoother at small scales, so this falls from 1 on the first levels.
    double vigour;
    uint32_t seed;
    // In metres. `sea` is -INFINITY if there is none.
    double cell, sea;
    field strength;
    // These two shrink as the work goes on. `water` counts the cells that drain through each.
    field heights, water;
} bounded_level;

// How many cells each of the next three functions takes off every side.
enum { TRUNKS_REACH = 120, WEAR_REACH = 34, PLAIN_REACH = 15 };

// Cuts the main valleys, and gives the level its water. Returns the surface of their floors.
field bounded_trunks(bounded_level *level);
// Cuts valleys a few cells wide, keeping the broad shape, and fills the small hollows.
void bounded_wear(bounded_level *level);
// The top of the sediment, also where it lies under the rock. It is nowhere below `floors`.
field bounded_plain(const bounded_level *level, field floors);

// These two take a cell off every side in each pass. The first lowers samples until none stands
// more than `scale` times its `rise` above a neighbour.
field bounded_envelope(op_call *call, field samples, field rise, double scale, int passes);
field bounded_soften(op_call *call, field samples, int passes);

static inline window window_inside(window area)
{
    return window_grow(area, -1, -1);
}

// A scratch, used again for a smaller window.
static inline field reused_for(field scratch, window area)
{
    scratch.window = area;
    return scratch;
}

static inline op_argument arg_part(field whole, window area)
{
    return arg_field(field_crop(whole, area));
}

// An int2: the window's first cell, modulo 2^32.
static inline op_argument arg_corner(window area)
{
    return arg_int2((int32_t)(uint32_t)area.column, (int32_t)(uint32_t)area.row);
}
