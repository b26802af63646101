// What is shaped by cones around the streams: fans, scree and the walls of the main valleys.
#include "ops/erosion/pyramid.h"

#include "kernels/erosion/lib/cones.h"
#include "ops/sampling.h"

#include <math.h>

// The slope of a fan for relief of one cell. So it doubles with each level, from broad river fans
// to cones of scree.
static const double FAN_SLOPE = 0.008;

static const char program[] = "erosion/fans";

// A scratch that kernels may read as far outside as a cone is wide, finding zeros.
static field padded_scratch(op_call *call, window area)
{
    field padded = op_scratch(call, window_grow(area, FIELD_ALIGNMENT, WIDEST_CONE));
    op_clear(call, padded.buffer, field_bytes(padded) / sizeof(float), 0);
    return field_crop(padded, area);
}

void trim_spurs(const erosion *run, erosion_level *level)
{
    op_call *call = run->call;
    window area = level->area;
    field radii = padded_scratch(call, area);
    field relief = level_sample(run, level, run->relief, OP_LINEAR);
    double cell = level_cell(run, level);
    OP_LAUNCH(call, program, "measure_floodplains", each_vector(area), arg_field(radii),
              arg_field(level->heights), arg_field(level->cover), arg_field(relief),
              arg_field(level->water), arg_field(level->strength), arg_field(level->deposition),
              arg_float(cell));
    OP_LAUNCH(call, program, "trim_spurs", weighing(each_vector(area), 40),
              arg_field(level->heights), arg_field(level->cover), arg_field(radii),
              arg_field(relief), arg_float(cell));
    DROP_FIELDS(call, radii, relief);
}

void heap_fans(const erosion *run, erosion_level *level)
{
    op_call *call = run->call;
    window area = level->area;
    field hills = padded_scratch(call, area);
    field radii = padded_scratch(call, area);
    field rises = op_scratch(call, area);
    field relief = level_sample(run, level, run->relief, OP_LINEAR);
    OP_LAUNCH(call, program, "mark_hills", weighing(each_vector(area), 2), arg_field(hills),
              arg_field(rises), arg_field(level->heights), arg_field(level->cover),
              arg_field(relief), arg_spacing(area),
              arg_float(FAN_SLOPE * fmin(level->share, 1) / cell_side(area)),
              arg_float(run->talus));
    OP_LAUNCH(call, program, "find_apexes", weighing(each_vector(area), 4), arg_field(radii),
              arg_field(hills), arg_field(level->water), arg_field(level->strength),
              arg_field(level->deposition),
              arg_float(level->depth <= FLOOR_DEPTH       ? 1
                        : level->depth == FLOOR_DEPTH + 1 ? 0.25
                                                          : 0));
    OP_LAUNCH(call, program, "heap_fans", weighing(each_vector(area), 40), arg_field(level->cover),
              arg_field(radii), arg_field(rises), arg_uint(level->seed));
    DROP_FIELDS(call, hills, radii, rises, relief);
}
