#include "noise/lib/cells.cl"
#include "noise/lib/strip.cl"

// The points around the cells of one row, without the sample's own height in its cell.
typedef struct {
    floatN across[9], stray[9];
} row_points;

INLINE void find_points(row_points *points, neighbourhood around, uint row_term)
{
    around.row = row_term;
#pragma unroll
    for (int cell = 0; cell < 9; cell++) {
        floatN dy;
        uintN bits = point_of(&around, cell % 3 - 1, cell / 3 - 1, points->across + cell, &dy);
        points->stray[cell] = second_random(bits);
    }
}

// The same bits as voronoi_nearest, on a window: rows in one cell share its points.
kernel void voronoi_rows(GRID, POSITIONS, OUTPUT(nearest), FIELD(amplitude), OCTAVES, float jitter)
{
    EACH_BLOCK(LANES, STRIP_ROWS);
    floatN sums[STRIP_ROWS];
    OVER_STRIP
    {
        sums[i] = 0.0f;
    }
    octave level = first_octave(PASS_OCTAVES);
    for (int count = 0; count < octave_count; count++, level = next_octave(level, spectrum)) {
        uint rows[STRIP_ROWS];
        float heights[STRIP_ROWS];
        neighbourhood around;
        OVER_STRIP_BY_LANES
        {
            around = neighbourhood_of(STRIP_X, STRIP_Y, level, jitter, seed);
            store_lanes(around.row, rows + i);
            store_lanes(around.y, heights + i);
        }
        row_points points;
        OVER_STRIP
        {
            if (i == 0 || rows[i] != rows[i - 1]) {
                find_points(&points, around, rows[i]);
            }
            floatN least = 9.0f;
#pragma unroll
            for (int cell = 0; cell < 9; cell++) {
                floatN dy = fma(points.stray[cell], (floatN)around.stray,
                                (floatN)(heights[i] + (float)(cell / 3 - 1)));
                floatN square = fma(points.across[cell], points.across[cell], dy * dy);
                least = square < least ? square : least;
            }
            sums[i] = fma(sqrt(least), (floatN)WEIGHT(level), sums[i]);
        }
    }
    store_strip(grid, PASS(nearest), PASS(amplitude), column, row, sums);
}
