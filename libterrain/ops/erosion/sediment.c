#include "ops/erosion/pyramid.h"

#include "ops/sampling.h"

#include <math.h>

// Passes for cells as large as the coarsest level's.
static const double SPREADING = 2;
static const double SMOOTHING = 0.25;

field sediment_surface(const erosion *run, const erosion_level *level, field receivers, double cell)
{
    op_call *call = run->call;
    window area = level->area;
    field rise = op_scratch(call, area);
    field low = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/sediment", "grade_sediment", each_vector(area), arg_field(rise),
              arg_field(low), arg_field(level->heights), arg_field(level->water),
              arg_field(op_resample_on(call, run->relief, OP_LINEAR, area)),
              arg_field(level->strength), arg_field(op_input_on(call, "deposition", area)),
              arg_float(cell), arg_float(run->sea));
    field surface = drainage_climb(call, receivers, rise, low, field_constant(area, INFINITY));
    for (int pass = 0; pass < (int)(SPREADING / (cell * cell)); pass++) {
        OP_LAUNCH(call, "erosion/sediment", "spread_sediment", weighing(each_vector(area), 4),
                  arg_field(low), arg_field(surface), arg_field(level->heights));
        swap_fields(&surface, &low);
    }
    for (int pass = 0; pass < (int)(SMOOTHING / (cell * cell)); pass++) {
        OP_LAUNCH(call, "erosion/sediment", "smooth_surface", each_vector(area), arg_field(low),
                  arg_field(surface));
        swap_fields(&surface, &low);
    }
    DROP_FIELDS(call, rise, low);
    return surface;
}
