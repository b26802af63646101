#include "ops/hydrology/walking.h"

// Of a cell, in passes of a simple kernel.
static const double WALK_WEIGHT = 32;

bool prefers_walking(const op_call *call)
{
    return op_is_live(call) && op_device(call)->lanes > 1;
}

op_grid each_task(const op_call *call, int64_t count, double weight)
{
    int64_t group = op_is_live(call) ? op_device(call)->group_x * op_device(call)->group_y : 1;
    return weighing(each_item(count * group), weight / (double)group);
}

op_grid each_band(const op_call *call, window area)
{
    return each_task(call, divide_up(area.rows, WALKED_ROWS),
                     WALK_WEIGHT * WALKED_ROWS * (double)area.columns);
}
