#include "erosion/lib/talus_strip.h"
#include "lib/grid.cl"
#include "lib/maths.cl"

#define SPAN (LANES == 1 ? 1 : STRIP_COLUMNS)

// Within 0.07%, and far cheaper than a root and a division (constants of Moroz et al. 2018).
INLINE floatN rough_inverse_root(floatN x)
{
    floatN guess = as_floatN(0x5f1ffff9 - (as_intN(x) >> 1));
    return (0.703952253f * guess) * fma(-x * guess, guess, (floatN)2.38924456f);
}

// What crosses an edge that rises by `rise`. Judging the whole gradient, not only its part across
// the edge, makes cones round. Both cells of the edge compute the same bits, so no mass is lost.
INLINE floatN flux(floatN rise, floatN sideways, floatN repose, float2 per_metre)
{
    floatN along = rise * per_metre.x;
    floatN aside = is_void(sideways) ? (floatN)0.0f : sideways * (0.25f * per_metre.y);
    floatN excess =
        fma(-repose, rough_inverse_root(fma(along, along, fma(aside, aside, (floatN)0x1p-40f))),
            (floatN)1.0f);
    return excess > 0.0f ? rise * excess : (floatN)0.0f;
}

typedef struct {
    floatN west, middle, east;
} row_of_three;

INLINE row_of_three three_at(FIELD(heights), int column, int row)
{
    global const float *west = &CELL(heights, column, row);
    row_of_three three = {load_samples(west), load_samples(west + 1), load_samples(west + 2)};
    return three;
}

// The mean over the cell (column + 1, row + 1) and the one (east, south) from it.
INLINE floatN edge_repose(FIELD(slopes), int column, int row, int east, int south)
{
    if (!PITCH(slopes)) {
        return LOAD(slopes);
    }
    return 0.5f * (LOAD_AT(slopes, column + 1, row + 1) +
                   LOAD_AT(slopes, column + 1 + east, row + 1 + south));
}

INLINE floatN flux_north(row_of_three north, row_of_three south, floatN repose, float4 cell)
{
    return flux(south.middle - north.middle, (north.east - north.west) + (south.east - south.west),
                repose, cell.yx);
}

// The last lane of `before`, and then all but the last of `here`.
INLINE floatN one_lane_west(floatN before, floatN here)
{
#if LANES == 16
    return (floatN)(before.sf, here.s01234567, here.s89ab, here.scde);
#elif LANES == 8
    return (floatN)(before.s7, here.s0123, here.s456);
#elif LANES == 4
    return (floatN)(before.s3, here.s012);
#elif LANES == 2
    return (floatN)(before.s1, here.s0);
#else
    return before;
#endif
}

// One vector's width of a strip. Unless it is the first, `eastern` holds what crossed the eastern
// edges of the one before, which saves a third of the work.
INLINE void relax_vector(OUTPUT(next), FIELD(heights), FIELD(slopes), float4 cell, int column,
                         int row, int rows, bool is_first, floatN *eastern)
{
    row_of_three above = three_at(PASS(heights), column, row);
    row_of_three here = three_at(PASS(heights), column, row + 1);
    floatN to_north = flux_north(above, here, edge_repose(PASS(slopes), column, row, 0, -1), cell);
    for (int i = 0; i < rows; i++) {
        int y = row + i;
        row_of_three below = three_at(PASS(heights), column, y + 2);
        floatN tilt = below.middle - above.middle;
        floatN from_east = flux(here.east - here.middle, tilt + (below.east - above.east),
                                edge_repose(PASS(slopes), column, y, 1, 0), cell.xy);
        floatN to_west = is_first ? flux(here.middle - here.west, tilt + (below.west - above.west),
                                         edge_repose(PASS(slopes), column, y, -1, 0), cell.xy)
                                  : one_lane_west(eastern[i], from_east);
        floatN from_south =
            flux_north(here, below, edge_repose(PASS(slopes), column, y, 0, 1), cell);
        floatN change = fma(from_east - to_west, (floatN)cell.z, (from_south - to_north) * cell.w);
        store_samples(here.middle + change, &CELL(next, column, y));
        if (SPAN > LANES) {
            eastern[i] = from_east;
        }
        to_north = from_south;
        above = here;
        here = below;
    }
}

// The inputs have a margin of one, and `heights` is not constant. `cell` holds 1 / spacing, and
// then the rate, for each axis.
kernel void talus_step(GRID, OUTPUT(next), FIELD(heights), FIELD(slopes), float4 cell)
{
    EACH_BLOCK(SPAN, STRIP_ROWS);
    int rows = min(STRIP_ROWS, ROWS - row);
    floatN eastern[STRIP_ROWS];
    relax_vector(PASS(next), PASS(heights), PASS(slopes), cell, column, row, rows, true, eastern);
    for (int x = LANES; x < SPAN && column + x < COLUMNS; x += LANES) {
        relax_vector(PASS(next), PASS(heights), PASS(slopes), cell, column + x, row, rows, false,
                     eastern);
    }
}

kernel void repose_slopes(GRID, OUTPUT(slopes), FIELD(angle), FIELD(hardness))
{
    EACH_VECTOR;
    floatN turns = clampN(LOAD(angle), 0.0f, 89.0f) / 360.0f;
    STORE(slopes, sin_turns(turns) / cos_turns(turns) * maxN(LOAD(hardness), 0.0f));
}

// Adds `coarse`, interpolated linearly onto cells of half its size, which keeps its sum.
kernel void add_doubled(GRID, OUTPUT(sum), FIELD(heights), FIELD(coarse), int2 phase)
{
    EACH_VECTOR;
    intN x = min(column + LANE_INDEX, COLUMNS - 1) + phase.x;
    int y = row + phase.y;
    intN index = INDEX(coarse, x >> 1, y >> 1);
    floatN east = (x & 1) != 0 ? (floatN)0.75f : (floatN)0.25f;
    floatN north = mixN(gather(coarse, index), gather(coarse + 1, index), east);
    index += PITCH(coarse);
    floatN south = mixN(gather(coarse, index), gather(coarse + 1, index), east);
    STORE(sum, LOAD(heights) + mixN(north, south, (y & 1) ? 0.75f : 0.25f));
}

kernel void talus_change(GRID, OUTPUT(change), FIELD(before), FIELD(after))
{
    EACH_VECTOR;
    floatN difference = LOAD(after) - LOAD(before);
    STORE(change, is_void(difference) ? (floatN)0.0f : difference);
}

kernel void talus_ports(GRID, OUTPUT(settled), OUTPUT(debris), OUTPUT(wear), FIELD(before),
                        FIELD(after), FIELD(mask))
{
    EACH_VECTOR;
    floatN height = LOAD(before);
    floatN change = (LOAD(after) - height) * clampN(LOAD(mask), 0.0f, 1.0f);
    STORE(settled, height + change);
    STORE(debris, maxN(change, 0.0f));
    STORE(wear, maxN(-change, 0.0f));
}
