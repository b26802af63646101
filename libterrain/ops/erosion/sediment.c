#include "ops/erosion/pyramid.h"

#include <math.h>

// Passes for cells as large as the coarsest level's.
static const double SPREADING = 2;
static const double LEVELLING = 0.5;
static const double SMOOTHING = 0.25;

field level_surface(const erosion *run, const erosion_level *level)
{
    op_call *call = run->call;
    field surface = op_scratch(call, level->area);
    OP_LAUNCH(call, "erosion/sediment", "bury", each_vector(level->area), arg_field(surface),
              arg_field(level->heights),
              arg_field(level->cover.buffer ? level->cover : level->heights),
              arg_field(level->ground), arg_float(run->sea));
    return surface;
}

static double floor_cell(const erosion *run, const erosion_level *level)
{
    return fmin(level_cell(run, level), 1);
}

static void spread_cover(const erosion *run, erosion_level *level, double passes)
{
    op_call *call = run->call;
    double cell = floor_cell(run, level);
    field spread = op_scratch(call, level->area);
    for (int pass = 0; pass < (int)(passes / (cell * cell)); pass++) {
        OP_LAUNCH(call, "erosion/sediment", "spread_sediment",
                  weighing(each_vector(level->area), 4), arg_field(spread), arg_field(level->cover),
                  arg_field(level->heights));
        swap_fields(&level->cover, &spread);
    }
    op_drop(call, spread.buffer);
}

void lay_floors(const erosion *run, erosion_level *level)
{
    op_call *call = run->call;
    window area = level->area;
    double cell = floor_cell(run, level);
    field receivers = route_level(run, level, level->heights, NULL);
    field relief = level_sample(run, level, run->relief, OP_LINEAR);
    field rise = op_scratch(call, area);
    field low = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/sediment", "grade_sediment", each_vector(area), arg_field(rise),
              arg_field(low), arg_field(level->heights), arg_field(level->ground),
              arg_field(level->water), arg_field(relief), arg_field(level->strength),
              arg_field(level->deposition), arg_float(cell), arg_float(run->sea));
    level->cover = drainage_climb(call, receivers, rise, low, field_constant(area, INFINITY));
    spread_cover(run, level, SPREADING);
    for (int pass = 0; pass < (int)(SMOOTHING / (cell * cell)); pass++) {
        OP_LAUNCH(call, "erosion/sediment", "smooth_surface", each_vector(area), arg_field(low),
                  arg_field(level->cover));
        swap_fields(&level->cover, &low);
    }
    DROP_FIELDS(call, receivers, relief, rise, low);
    trim_spurs(run, level);
    heap_fans(run, level);
    // In a narrow valley the cones have made a ridge.
    spread_cover(run, level, LEVELLING);
}
