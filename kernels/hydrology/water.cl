// Standing water.
#include "hydrology/lib/cells.cl"

// For carrying each lake's level up the slopes around it.
kernel void mark_lakes(GRID, OUTPUT(low), OUTPUT(high), FIELD(input), FIELD(filled), float drop)
{
    EACH_VECTOR;
    floatN level = LOAD(filled) - drop;
    intN is_wet = level > LOAD(input);
    STORE(low, is_wet ? level : (floatN)-INFINITY);
    STORE(high, is_wet ? level : (floatN)INFINITY);
}

// The sea's level wherever a path from outside stays under it.
kernel void mark_sea(GRID, OUTPUT(low), OUTPUT(high), FIELD(filled), float level)
{
    EACH_VECTOR;
    intN is_wet = LOAD(filled) < level;
    STORE(low, is_wet ? (floatN)level : (floatN)-INFINITY);
    STORE(high, is_wet ? (floatN)level : (floatN)INFINITY);
}

// `levels` is that of the water on a cell, and `below` that of the water that the cell drains to.
kernel void flood(GRID, OUTPUT(surface), OUTPUT(depth), OUTPUT(mask), OUTPUT(shore), FIELD(input),
                  FIELD(levels), FIELD(below), float shore_height)
{
    EACH_VECTOR;
    floatN ground = LOAD(input);
    floatN top = maxN(ground, LOAD(levels));
    floatN nothing = is_void(ground) ? ground : (floatN)0.0f;
    floatN nearness = positive(1.0f - absN(ground - LOAD(below)) / shore_height);
    STORE(surface, top);
    STORE(depth, top - ground);
    STORE(mask, top > ground ? (floatN)1.0f : nothing);
    STORE(shore, nothing + smoothN(nearness));
}
