// Neighbours in a field that has no margin and is not constant, and loose material sliding on it.
#include "lib/grid.cl"
#include "lib/maths.cl"

INLINE floatN or_zero(floatN value)
{
    return is_void(value) ? (floatN)0.0f : value;
}

// `east` is -1, 0 or 1. Past the first and last column lie the columns `beyond`.
INLINE floatN load_beside(GRID, FIELD(samples), int column, int row, int east, int2 beyond)
{
    if (column + east < 0) {
        float shifted[LANES + 1];
        shifted[0] = CELL(samples, beyond.x, row);
        store_lanes(load_samples(&CELL(samples, 0, row)), shifted + 1);
        return load_lanes(shifted);
    }
    floatN values = load_samples(&CELL(samples, column + east, row));
    if (east > 0 && column + LANES >= COLUMNS) {
        return column + LANE_INDEX == COLUMNS - 1 ? (floatN)CELL(samples, beyond.y, row) : values;
    }
    return values;
}

INLINE floatN load_far(GRID, FIELD(samples), int column, int row)
{
    if (column >= 0 && column + LANES <= COLUMNS) {
        return load_samples(&CELL(samples, column, row));
    }
    return gather(samples, INDEX(samples, min(max(column + LANE_INDEX, 0), COLUMNS - 1), row));
}

// Past an edge the field continues that edge. NEAR goes one cell at most, in much less code.
#define ROW_WITHIN(south) min(max(row + (south), 0), ROWS - 1)
#define NEAR(name, east, south)                                                                    \
    load_beside(grid, PASS(name), column, ROW_WITHIN(south), east, (int2)(0, COLUMNS - 1))
#define FAR(name, east, south) load_far(grid, PASS(name), column + (east), ROW_WITHIN(south))

typedef struct {
    floatN at[3][3];
} patch;

// A cell and its eight neighbours, for kernels that read them many times over. Past an edge the
// field continues that edge, or `wraps` round.
INLINE patch patch_around(GRID, FIELD(samples), int column, int row, bool wraps)
{
    int rows[3] = {row > 0 ? row - 1
                   : wraps ? ROWS - 1
                           : row,
                   row,
                   row + 1 < ROWS ? row + 1
                   : wraps        ? 0
                                  : row};
    int2 beyond = wraps ? (int2)(COLUMNS - 1, 0) : (int2)(0, COLUMNS - 1);
    patch found;
    if (column > 0 && column + LANES < COLUMNS) {
#pragma unroll
        for (int i = 0; i < 9; i++) {
            found.at[i / 3][i % 3] = load_samples(&CELL(samples, column + i % 3 - 1, rows[i / 3]));
        }
        return found;
    }
#pragma unroll
    for (int i = 0; i < 9; i++) {
        found.at[i / 3][i % 3] =
            load_beside(grid, PASS(samples), column, rows[i / 3], i % 3 - 1, beyond);
    }
    return found;
}

#define LOAD_PATCH(name) patch name##_patch = patch_around(grid, PASS(name), column, row, false)
#define AT(name, east, south) name##_patch.at[(south) + 1][(east) + 1]
#define HERE(name) AT(name, 0, 0)

// The sum of term(east, south) over the four neighbours.
#define FOUR_SIDES(term) ((term(1, 0) + term(-1, 0)) + (term(0, 1) + term(0, -1)))

// What slides into a cell from a neighbour whose surface is `rise` higher, if `holds` is the rise
// that stays put. The neighbour computes the opposite, and neither gives over a quarter of its own.
INLINE floatN slide_in(floatN rise, floatN holds, floatN own, floatN other)
{
    floatN excess = 0.2f * maxN(absN(rise) - holds, 0.0f);
    return or_zero(rise > 0.0f ? minN(excess, 0.25f * other) : -minN(excess, 0.25f * own));
}
