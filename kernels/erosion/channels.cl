// River channels. Each level cuts one a few cells wide, which wanders within that of the level
// above.
#include "erosion/lib/rock.cl"

// Streams smaller than this, in cells, are left to finer levels.
#define SMALL_STREAM 1000.0f
#define SMALL_GULLY 60.0f

// `sunk` comes in as the filled surface. `cell` is the size of a cell in those of the coarsest
// level.
kernel void sink_rivers(GRID, OUTPUT(sunk), OUTPUT(surface), OUTPUT(rock), OUTPUT(cover),
                        FIELD(ground), FIELD(water), FIELD(rain), FIELD(relief), FIELD(strength),
                        FIELD(hardness), float cell, float deepest, float sea)
{
    EACH_VECTOR;
    intN is_covered = LOAD(surface) > LOAD(rock);
    floatN young = 1.0f - maturity_of(LOAD(strength));
    // So much of a hollow is filled, and its dam is cut down by the rest.
    floatN silting = is_covered ? (floatN)0.3f : 0.5f * young;
    floatN top = LOAD(surface) + silting * (LOAD(sunk) - LOAD(surface));
    STORE(cover, is_covered ? top : LOAD(cover));
    STORE(rock, is_covered ? LOAD(rock) : top);
    STORE(surface, top);
    floatN area = positive(LOAD(water));
    floatN scale = cell * positive(LOAD(relief));
    floatN in_cover = minN(0.035f * scale * area / (area + SMALL_STREAM), top - LOAD(rock));
    // Young land has no valleys from the coarsest level, so its streams cut their own.
    // Heavy rain must not make a stream of every cell, or the few that are spared stand as spikes.
    floatN cells = area / maxN(positive(LOAD(rain)), 1.0f);
    floatN size = positive(cells - 4.0f) / (cells + SMALL_GULLY);
    floatN in_rock = young * unit(LOAD(strength)) * size *
                     minN(0.4f * scale * sqrt(softness_of(LOAD(hardness))), deepest);
    in_rock = positive(in_rock - 4.0f * positive(top - minN(LOAD(rock), LOAD(ground))));
    STORE(sunk, top - minN(maxN(in_cover, in_rock), 0.5f * (top - sea)));
}

// A cut one cell wide would be a slot along the axes and a string of beads on the diagonals, so
// its neighbours follow it part of the way down.
kernel void slope_banks(GRID, OUTPUT(rock), OUTPUT(cover), FIELD(surface), FIELD(beds),
                        FIELD(ground), float sea)
{
    EACH_VECTOR;
    AROUND(top, surface);
    AROUND(bed, beds);
    floatN cut = bank_cut(top, bed, 0.65f, 0.35f);
    floatN lowered = keep_coast(top[CENTRE] - cut, LOAD(ground), sea);
    STORE(rock, minN(LOAD(rock), lowered));
    STORE(cover, minN(LOAD(cover), lowered));
}
