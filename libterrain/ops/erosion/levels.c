// Passing from one level to the next.
#include "ops/erosion/pyramid.h"

#include "ops/sampling.h"

#include <math.h>

// Real land is rougher for its slope at scales above this many metres, so such levels cut deeper.
static const double HILLSIDE = 128;

double level_cell(const erosion *run, const erosion_level *level)
{
    return cell_side(level->area) / run->coarsest_cell;
}

field level_sample(const erosion *run, const erosion_level *level, field coarse,
                   op_interpolation method)
{
    field sampled = op_resample_on(run->call, coarse, method, level->area);
    return sampled.buffer && sampled.buffer == coarse.buffer ? op_clone(run->call, sampled)
                                                             : sampled;
}

field level_outlets(const erosion *run, const erosion_level *level)
{
    op_call *call = run->call;
    field outlets = op_scratch(call, level->area);
    field sinks = level_sample(run, level, run->sinks, OP_NEAREST);
    OP_LAUNCH(call, "erosion/levels", "mark_outlets", each_vector(level->area), arg_field(outlets),
              arg_field(level->ground), arg_field(sinks), arg_float(run->sea));
    op_drop(call, sinks.buffer);
    return outlets;
}

static field inherit(const erosion *run, const erosion_level *level, field from,
                     op_interpolation method)
{
    field sampled = level_sample(run, level, from, method);
    op_drop(run->call, from.buffer);
    return sampled;
}

// How deep each place's gullies are on this level.
static field gully_depth(const erosion *run, const erosion_level *level)
{
    op_call *call = run->call;
    field depth = op_scratch(call, level->area);
    // The main valleys and their branches are cut everywhere.
    double contrast = fmin(fmax(0.5 * (level->depth - 1.5), 0), 1);
    OP_LAUNCH(call, "erosion/levels", "vary_gullies", weighing(each_vector(level->area), 4),
              arg_field(depth), arg_float(level->share), arg_float(contrast),
              arg_float(level_cell(run, level)), arg_int(LEVEL_MARGIN), arg_uint(call->node->seed));
    return depth;
}

void refine_level(const erosion *run, const erosion_level *parent, erosion_level *level)
{
    op_call *call = run->call;
    window area = level->area;
    level->share = fmin(fmax(cell_side(parent->area) / cell_side(area) - 1, 0), 1.2) *
                   fmin(fmax(sqrt(cell_side(area) / HILLSIDE), 1), 2.5);
    field heights = inherit(run, level, parent->heights, OP_CUBIC);
    field ground = inherit(run, level, parent->ground, OP_CUBIC);
    field gullies = gully_depth(run, level);
    field target = op_scratch(call, area);
    level->heights = op_scratch(call, area);
    level->water = inherit(run, level, parent->water, OP_NEAREST);
    OP_LAUNCH(call, "erosion/levels", "add_detail", weighing(each_vector(area), 4),
              arg_field(level->heights), arg_field(target), arg_field(heights), arg_field(ground),
              arg_field(level->ground), arg_field(level->strength), arg_field(gullies),
              arg_spacing(area), arg_float(op_number(call, "roughness")), arg_float(run->sea),
              arg_uint(level->seed));
    DROP_FIELDS(call, heights, ground);
    wear_level(run, level, target, gullies);
    DROP_FIELDS(call, target, gullies);
    if (parent->cover.buffer) {
        level->cover = inherit(run, level, parent->cover, OP_CUBIC);
    }
}
