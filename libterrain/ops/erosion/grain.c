#include "ops/erosion/grain.h"

#include "base/maths.h"
#include "ops/sampling.h"
#include "ops/solution.h"

#include <math.h>

window grain_window(const world *place, double cell, int usual_count)
{
    bounds edges = place->bounds;
    coordinate width = edges.east - edges.west;
    coordinate height = edges.north - edges.south;
    cell = cell > 0 ? cell : coordinate_to_metres(greater(width, height)) / usual_count;
    coordinate step = coordinate_from_metres(fmin(fmax(cell, FINEST_SPACING), COARSEST_SPACING));
    // The allowance keeps a rounded step from adding a column.
    int64_t columns = greater(divide_up(width - step / 64, step), 1);
    int64_t rows = greater(divide_up(height - step / 64, step), 1);
    lattice grid = {edges.west + (width - (columns - 1) * step) / 2,
                    edges.north - (height - (rows - 1) * step) / 2, step, step};
    return (window){grid, 0, 0, columns, rows};
}

field grain_result(op_call *call, int slot, op_interpolation method)
{
    return op_resample(call, op_solution(call)->fields[slot], method);
}

void give_change(op_call *call, field change)
{
    OP_LAUNCH(call, "erosion/change", "apply_change", each_vector(call->domain.window),
              arg_field(op_output(call, "output")), arg_field(op_output(call, "wear")),
              arg_field(op_output(call, "sediment")), arg_setting(call, "input"), arg_field(change),
              arg_setting(call, "mask"));
}

field zeroed_scratch(op_call *call, window area)
{
    return op_clone(call, field_constant(area, 0));
}

op_argument arg_downwind(double bearing)
{
    return arg_float2(-sin_degrees(bearing), cos_degrees(bearing));
}
