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

// Walks down from each cell that waits for no donor, as far as a cell that does or the band's end.
kernel void walk_down(GRID, INTEGERS(values), INTEGERS(waiting), INTEGERS(receivers), int2 size,
                      int band_rows, int mode)
{
    EACH_TASK;
    int first = INDEX(values, 0, item * band_rows);
    int end = INDEX(values, 0, min((item + 1) * band_rows, size.y));
    for (int start = first; start < end; start += PITCH(values)) {
        for (int cell = start; cell < start + size.x; cell++) {
            for (int at = cell; waiting[at] == 0;) {
                int next = receivers[at];
                if (next < first || next >= end || next == at) {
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
}

// Sends each value `span` links down, into a copy of the values, and doubles the pointers' span.
// Every item that writes `unfinished` writes the same value.
kernel void double_down(GRID, INTEGERS(gathered), INTEGERS(farther), global int *unfinished,
                        INTEGERS(values), INTEGERS(pointers), int span, int mode)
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
    if (next != cell) {
        *unfinished = span;
    }
}
