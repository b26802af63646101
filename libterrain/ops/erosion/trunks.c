// The main valleys, by iterating the steady state of stream power (Tzathas and others 2024).
#include "ops/erosion/pyramid.h"

#include "ops/sampling.h"

#include <math.h>

// In the last rounds the receivers keep their draw, so that the valleys settle.
enum { ROUNDS = 12, SETTLING_ROUNDS = 3, FLARING_PASSES = 6 };

// As a share of the whole relief.
static const double SHALLOWEST_LAKE = 0.02;

static const char program[] = "erosion/trunks";

static void find_lakes(erosion *run, const erosion_level *level, double least_depth)
{
    op_call *call = run->call;
    window area = level->area;
    field filled;
    drainage_options options = {level_outlets(run, level), .filled = &filled};
    field receivers = drainage_route(call, level->ground, options);
    run->sinks = op_scratch(call, area);
    OP_LAUNCH(call, program, "find_sinks", each_vector(area), arg_field(run->sinks),
              arg_field(level->ground), arg_field(filled), arg_float(least_depth));
    field low = op_scratch(call, area);
    field high = op_scratch(call, area);
    OP_LAUNCH(call, "hydrology/water", "mark_lakes", each_vector(area), arg_field(low),
              arg_field(high), arg_field(level->ground), arg_field(filled), arg_float(least_depth));
    run->lakes = drainage_climb(call, receivers, field_constant(area, 0), low, high);
}

static op_argument arg_link_lengths(window area)
{
    double x = lattice_spacing_x(area.lattice);
    double y = lattice_spacing_y(area.lattice);
    double cell = sqrt(x * y);
    return arg_float4(x / cell, y / cell, sqrt(x * x + y * y) / cell, 0);
}

static void grade(const erosion *run, erosion_level *level, drainage_options options, field uplift,
                  op_argument span)
{
    op_call *call = run->call;
    window area = level->area;
    field receivers = drainage_route(call, level->heights, options);
    op_drop(call, level->water.buffer);
    level->water = drainage_gather(call, receivers, level->rain);
    field rise = op_scratch(call, area);
    field low = op_scratch(call, area);
    field high = op_scratch(call, area);
    OP_LAUNCH(call, program, "grade_rivers", each_vector(area), arg_field(rise), arg_field(low),
              arg_field(high), arg_field(receivers), arg_field(level->water), arg_field(uplift),
              arg_field(run->relief), arg_field(run->lakes), arg_field(level->strength),
              arg_field(level->hardness), arg_field(level->deposition), span,
              arg_link_lengths(area), arg_float(run->talus * cell_side(area)),
              arg_uint(level->seed));
    field graded = drainage_climb(call, receivers, rise, low, high);
    OP_LAUNCH(call, program, "approach", each_vector(area), arg_field(level->heights),
              arg_field(graded));
    DROP_FIELDS(call, receivers, rise, low, high, graded);
}

// The ground with a way out of every hollow, and otherwise as it is.
static field open_hollows(const erosion *run, const erosion_level *level, field receivers,
                          field filled)
{
    op_call *call = run->call;
    window area = level->area;
    field breached = drainage_breach(call, receivers, level->ground);
    field rise = op_scratch(call, area);
    field low = op_scratch(call, area);
    OP_LAUNCH(call, program, "grade_hollows", each_vector(area), arg_field(rise), arg_field(low),
              arg_field(level->ground), arg_field(filled), arg_field(breached),
              arg_field(run->relief), arg_field(level->deposition));
    field opened = drainage_climb(call, receivers, rise, low, field_constant(area, INFINITY));
    for (int pass = 0; pass < FLARING_PASSES; pass++) {
        OP_LAUNCH(call, program, "flare_outlets", weighing(each_vector(area), 4), arg_field(low),
                  arg_field(opened), arg_field(level->ground));
        swap_fields(&opened, &low);
    }
    DROP_FIELDS(call, breached, rise, low);
    return opened;
}

void carve_trunks(erosion *run, erosion_level *level)
{
    op_call *call = run->call;
    window area = level->area;
    float lowest = 0;
    float highest = 0;
    float unused;
    op_extremes(call, level->input, &lowest, &unused);
    op_extremes(call, level->ground, &unused, &highest);
    lowest = fmaxf(lowest, (float)run->sea);
    op_argument span = arg_float2(lowest, highest);

    run->sinks = field_constant(area, 0);
    run->lakes = field_constant(area, -INFINITY);
    if (op_integer(call, "keep_lakes")) {
        find_lakes(run, level, SHALLOWEST_LAKE * (highest - lowest));
    }
    field filled;
    drainage_options options = {level_outlets(run, level), true, level->seed + 7, &filled};
    field receivers = drainage_route(call, level->ground, options);
    level->heights = op_scratch(call, area);
    run->relief = op_scratch(call, area);
    field uplift = op_scratch(call, area);
    OP_LAUNCH(call, program, "start_trunks", each_vector(area), arg_field(level->heights),
              arg_field(run->relief), arg_field(uplift), arg_field(filled), span,
              arg_uint(level->seed));
    options.filled = NULL;
    for (int left = ROUNDS; left > 0; left--) {
        options.seed = level->seed + 16 + (uint32_t)greater(left, SETTLING_ROUNDS);
        grade(run, level, options, uplift, span);
    }
    OP_LAUNCH(call, program, "finish_trunks", each_vector(area), arg_field(level->heights),
              arg_field(open_hollows(run, level, receivers, filled)), arg_field(level->ground),
              arg_field(level->strength), arg_float(run->sea));
}
