// Neighbours in a field that has no margin and is not constant, and loose material sliding on it.
#include "lib/grid.cl"
#include "lib/maths.cl"

INLINE floatN or_zero(floatN value)
{
    return is_void(value) ? (floatN)0.0f : value;
}

// Past an edge the field continues that edge.
INLINE floatN load_near(GRID, FIELD(samples), int column, int row)
{
    row = min(max(row, 0), ROWS - 1);
    if (column >= 0 && column + LANES <= COLUMNS) {
        return load_lanes(&CELL(samples, column, row));
    }
    return gather(samples, INDEX(samples, min(max(column + LANE_INDEX, 0), COLUMNS - 1), row));
}

#define NEAR(name, east, south) load_near(grid, PASS(name), column + (east), row + (south))

// What slides into a cell from a neighbour whose surface is `rise` higher, if `holds` is the rise
// that stays put. The neighbour computes the opposite, and neither gives over a quarter of its own.
INLINE floatN slide_in(floatN rise, floatN holds, floatN own, floatN other)
{
    floatN excess = 0.2f * maxN(absN(rise) - holds, 0.0f);
    return or_zero(rise > 0.0f ? minN(excess, 0.25f * other) : -minN(excess, 0.25f * own));
}
