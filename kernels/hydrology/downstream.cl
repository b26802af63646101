// Carries integers down the tree of receivers, as sums or as a least value that falls by one at
// each link. Integers make the walking and the doubling forms agree.
#include "hydrology/lib/carry_modes.h"
#include "hydrology/lib/cells.cl"

#define DONE (-1)

kernel void count_donors(GRID, INTEGERS(waiting), INTEGERS(receivers))
{
    EACH_VECTOR;
    AROUND(others, receivers);
    intN self = INDEX(receivers, column, row) + LANE_INDEX;
    intN count = 0;
    EACH_NEIGHBOUR (k) {
        intN drains_here =
            is_inner(grid, column + EAST_OF(k), row + SOUTH_OF(k)) & (as_intN(others[k]) == self);
        count += drains_here ? (intN)1 : (intN)0;
    }
    STORE_INTEGERS(waiting, column + LANE_INDEX < COLUMNS ? count : (intN)DONE);
}

// Walks down from each cell of a row that waits for no donor, as far as a cell that does. It stays
// among the cells from `within.x` up to `within.y`.
INLINE void walk_from_row(global int *values, global int *waiting, global const int *receivers,
                          int first, int columns, int2 within, int mode)
{
    for (int cell = first; cell < first + columns; cell++) {
        for (int at = cell; waiting[at] == 0;) {
            int next = receivers[at];
            if (next < within.x || next >= within.y || next == at) {
                break;
            }
            int sum = as_int(as_uint(values[next]) + as_uint(values[at]));
            int least = values[at] <= values[next] ? values[at] - 1 : values[next];
            values[next] = mode == SUM ? sum : least;
            waiting[at] = DONE;
            waiting[next]--;
            at = next;
        }
    }
}

kernel void walk_slopes(GRID, INTEGERS(values), INTEGERS(waiting), INTEGERS(receivers), int2 size,
                        int band_rows, int mode)
{
    EACH_TASK;
    int2 band = (int2)(INDEX(values, 0, item * band_rows),
                       INDEX(values, 0, min((item + 1) * band_rows, size.y)));
    for (int first = band.x; first < band.y; first += PITCH(values)) {
        walk_from_row(values, waiting, receivers, first, size.x, band, mode);
    }
}

// Starts from `size.y` rows, and goes wherever they drain.
kernel void walk_rivers(GRID, INTEGERS(values), INTEGERS(waiting), INTEGERS(receivers), int2 size,
                        int first_row, int mode)
{
    EACH_TASK;
    for (int row = first_row; row < first_row + size.y; row++) {
        walk_from_row(values, waiting, receivers, INDEX(values, 0, row), size.x, (int2)(0, INT_MAX),
                      mode);
    }
}

// Sends each value `span` links down, into a copy of the values, and doubles the pointers' span.
// Every item that writes `unfinished` writes the same value, but they wait for each other.
kernel void double_down(GRID, INTEGERS(gathered), INTEGERS(farther), global int *unfinished,
                        INTEGERS(values), INTEGERS(pointers), int span, int mode, int reports)
{
    EACH_CELL;
    int cell = INDEX(values, column, row);
    int target = pointers[cell];
    int next = cell;
    if (target != cell) {
        if (mode == SUM) {
            atomic_add((global uint *)gathered + target, as_uint(values[cell]));
        } else {
            atomic_min(gathered + target, sub_sat(values[cell], span));
        }
        next = pointers[target] == target ? cell : pointers[target];
    }
    farther[cell] = next;
    if (reports && next != cell) {
        *unfinished = span;
    }
}
