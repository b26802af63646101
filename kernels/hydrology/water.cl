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

// The sea's level wherever a path from outside does not rise above it.
kernel void mark_sea(GRID, OUTPUT(low), OUTPUT(high), FIELD(filled), float level)
{
    EACH_VECTOR;
    intN is_wet = LOAD(filled) <= level;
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
    // A survey may store its whole sea at the water's own level, which is no shore.
    AROUND(h, input);
    intN is_open_water = LOAD(levels) == ground;
    EACH_NEIGHBOUR (k) {
        is_open_water &= !(h[k] > ground);
    }
    STORE(surface, top);
    STORE(depth, top - ground);
    STORE(mask, LOAD(levels) >= ground ? (floatN)1.0f : nothing);
    STORE(shore, is_open_water ? (floatN)0.0f : nothing + smoothN(nearness));
}

// The same for water that stands at one level everywhere.
kernel void flood_to_level(GRID, OUTPUT(surface), OUTPUT(depth), OUTPUT(mask), OUTPUT(shore),
                           FIELD(input), float level, float shore_height)
{
    EACH_VECTOR;
    floatN ground = LOAD(input), nothing = ground - ground;
    floatN top = maxN(ground, level) + nothing;
    STORE(surface, top);
    STORE(depth, top - ground);
    STORE(mask, level >= ground ? (floatN)1.0f : nothing);
    STORE(shore, nothing + smoothN(positive(1.0f - absN(ground - level) / shore_height)));
}
