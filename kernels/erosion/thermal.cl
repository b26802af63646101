#include "erosion/lib/near.cl"
#include "erosion/lib/talus_strip.h"

#define SPAN (LANES == 1 ? 1 : STRIP_COLUMNS)
#define CORNERS_ACROSS (SPAN + LANES)

// Within 5%, and far cheaper than a division.
INLINE floatN rough_inverse(floatN x)
{
    return as_floatN(0x7ef311c7 - as_intN(x));
}

// How freely debris moves at the corners of a strip's cells: 1 - (repose / slope)^2, or 0 on
// gentler ground and beside a void. Judging the whole gradient makes cones round.
INLINE void loosen_corners(float *corners, FIELD(heights), FIELD(limits), float aspect, int column,
                           int row, int rows)
{
    global const float *west = &CELL(heights, column, row);
    floatN north_west = load_samples(west), north_east = load_samples(west + 1);
    floatN top = (north_east - north_west) * (north_east - north_west);
#pragma unroll
    for (int i = 0; i <= STRIP_ROWS; i++) {
        if (i <= rows) {
            west += PITCH(heights);
            floatN south_west = load_samples(west), south_east = load_samples(west + 1);
            floatN bottom = (south_east - south_west) * (south_east - south_west);
            floatN left = south_west - north_west, right = south_east - north_east;
            floatN squares = fma(top + bottom, (floatN)aspect, fma(left, left, right * right));
            floatN loose = (squares - LOAD_AT(limits, column, row + i)) * rough_inverse(squares);
            store_private(loose > 0.0f ? loose : (floatN)0.0f, corners + i * CORNERS_ACROSS);
            north_west = south_west;
            north_east = south_east;
            top = bottom;
        }
    }
}

INLINE floatN rise(floatN from, floatN to, bool skips_voids)
{
    return skips_voids ? or_zero(to - from) : to - from;
}

// An edge is as loose as its two corners. Both of its cells see the same flux, so no mass is lost.
// Returns a void if it met one.
INLINE floatN relax_cells(OUTPUT(next), FIELD(heights), const float *corners, float2 rate,
                          int column, int row, int rows, bool skips_voids)
{
    global const float *here = &CELL(heights, column + 1, row + 1);
    floatN north_west = load_private(corners), north_east = load_private(corners + 1);
    floatN own = load_samples(here), sum = 0.0f;
    floatN to_north =
        (north_west + north_east) * rise(load_samples(here - PITCH(heights)), own, skips_voids);
#pragma unroll
    for (int i = 0; i < STRIP_ROWS; i++) {
        if (i < rows) {
            corners += CORNERS_ACROSS;
            floatN south_west = load_private(corners), south_east = load_private(corners + 1);
            floatN south = load_samples(here + PITCH(heights));
            floatN from_south = (south_west + south_east) * rise(own, south, skips_voids);
            floatN across =
                fma(north_east + south_east, rise(own, load_samples(here + 1), skips_voids),
                    (north_west + south_west) * rise(own, load_samples(here - 1), skips_voids));
            floatN height = own + fma(across, (floatN)rate.x, (from_south - to_north) * rate.y);
            store_samples(height, &CELL(next, column, row + i));
            sum += height;
            north_west = south_west;
            north_east = south_east;
            own = south;
            to_north = from_south;
            here += PITCH(heights);
        }
    }
    return sum;
}

// Two short loops run much faster on a CPU than one long chain of arithmetic.
INLINE void relax_strip(OUTPUT(next), FIELD(heights), FIELD(limits), float aspect, float2 rate,
                        int column, int row, int columns, int rows)
{
    floatN storage[(STRIP_ROWS + 1) * CORNERS_ACROSS / LANES];
    float *corners = (float *)storage;
    for (int x = 0; x <= columns; x += LANES) {
        loosen_corners(corners + x, PASS(heights), PASS(limits), aspect, column + x, row, rows);
    }
    for (int x = 0; x < columns; x += LANES) {
        if (any_lane(is_void(relax_cells(PASS(next), PASS(heights), corners + x, rate, column + x,
                                         row, rows, false)))) {
            relax_cells(PASS(next), PASS(heights), corners + x, rate, column + x, row, rows, true);
        }
    }
}

// `heights` has a margin of one, and is not constant. `aspect` is (cell height / cell width)^2.
kernel void talus_step(GRID, OUTPUT(next), FIELD(heights), FIELD(limits), float aspect, float2 rate)
{
    EACH_BLOCK(SPAN, STRIP_ROWS);
    int columns = SPAN == 1 ? 1 : min(SPAN, COLUMNS - column);
    // A constant height lets the compiler share a strip's loads, and start them all at once.
    if (row + STRIP_ROWS <= ROWS) {
        relax_strip(PASS(next), PASS(heights), PASS(limits), aspect, rate, column, row, columns,
                    STRIP_ROWS);
    } else {
        relax_strip(PASS(next), PASS(heights), PASS(limits), aspect, rate, column, row, columns,
                    ROWS - row);
    }
}

#define CORNER_MEAN(name)                                                                          \
    (0.25f * ((LOAD(name) + LOAD_AT(name, column + 1, row)) +                                      \
              (LOAD_AT(name, column, row + 1) + LOAD_AT(name, column + 1, row + 1))))

// What the squares of the four rises round a corner add up to, at the angle of repose.
kernel void repose_limits(GRID, OUTPUT(limits), FIELD(angle), FIELD(hardness), float cell_height)
{
    EACH_VECTOR;
    floatN turns = clampN(CORNER_MEAN(angle), 0.0f, 89.0f) / 360.0f;
    floatN rise =
        sin_turns(turns) / cos_turns(turns) * maxN(CORNER_MEAN(hardness), 0.0f) * cell_height;
    STORE(limits, maxN(2.0f * rise * rise, LEAST_LIMIT));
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
