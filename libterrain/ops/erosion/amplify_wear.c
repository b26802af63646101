#include "ops/erosion/amplify.h"

#include "base/maths.h"
#include "ops/sampling.h"

#define PROGRAM "erosion/amplify_wear"

enum { DRAIN_STEPS = 12, STEPS = WEAR_REACH - DRAIN_STEPS - 2 };

// The coarsest level's whole erosion, in cells of retreat for a stream that drains one cell.
static const double RETREAT = 0.8;
// Of sediment in a hollow.
static const double LEAST_SLOPE = 0.002;

static void take_steps(bounded_level *level, field erodibility, field steepest)
{
    op_call *call = level->call;
    window area = erodibility.window;
    field heights[] = {op_scratch(call, area), op_scratch(call, area), op_scratch(call, area)};
    field shares[] = {op_scratch(call, area), op_scratch(call, area)};
    field debts[] = {op_zeros(call, area), op_scratch(call, area)};
    OP_LAUNCH(call, PROGRAM, "first_shares", weighing(each_vector(area), 2), arg_field(shares[0]),
              arg_field(level->heights), arg_part(level->water, area));
    field earlier = level->heights;
    level->water = op_scratch(call, window_grow(area, -STEPS, -STEPS));
    for (int step = 0; step < STEPS; step++) {
        window inner = window_inside(area);
        field worn = reused_for(heights[step % 3], inner);
        field water = step == STEPS - 1 ? level->water : field_constant(inner, 0);
        OP_LAUNCH(call, PROGRAM, "wear_step", weighing(each_vector(inner), 8), arg_field(worn),
                  arg_field(shares[!(step % 2)]), arg_field(debts[!(step % 2)]), arg_field(water),
                  arg_part(level->heights, area), arg_part(earlier, area),
                  arg_field(shares[step % 2]), arg_field(debts[step % 2]),
                  arg_part(erodibility, inner), arg_part(steepest, inner), arg_float(level->sea));
        earlier = level->heights;
        level->heights = worn;
        area = inner;
    }
    for (int i = 0; i < 2; i++) {
        op_drop(call, heights[(STEPS + i) % 3].buffer);
        op_drop(call, shares[i].buffer);
        op_drop(call, debts[i].buffer);
    }
}

static void fill_hollows(bounded_level *level, const field spares[2])
{
    op_call *call = level->call;
    field surface = reused_for(spares[1], window_inside(level->heights.window));
    OP_LAUNCH(call, PROGRAM, "flood_hollows", weighing(each_vector(surface.window), 2),
              arg_field(surface), arg_field(level->heights));
    for (int step = 0; step < DRAIN_STEPS; step++) {
        field drained = reused_for(spares[step % 2], window_inside(surface.window));
        OP_LAUNCH(call, PROGRAM, "drain_step", each_vector(drained.window), arg_field(drained),
                  arg_field(surface), arg_part(level->heights, drained.window),
                  arg_float(LEAST_SLOPE * level->cell));
        surface = drained;
    }
    level->heights = surface;
}

void bounded_wear(bounded_level *level)
{
    op_call *call = level->call;
    window area = window_inside(level->heights.window);
    field rock[] = {op_scratch(call, area), op_scratch(call, area)};
    OP_LAUNCH(call, PROGRAM, "rate_rock", weighing(each_vector(area), 8), arg_field(rock[0]),
              arg_field(rock[1]), arg_part(level->strength, area),
              arg_field(op_input_on(call, "hardness", area)),
              arg_float(level->vigour * RETREAT / STEPS),
              arg_float(tan_degrees(op_number(call, "talus_angle")) * level->cell),
              arg_corner(area), arg_uint(level->seed));
    take_steps(level, rock[0], rock[1]);
    fill_hollows(level, rock);
}
