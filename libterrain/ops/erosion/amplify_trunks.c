#include "ops/erosion/amplify.h"

#include "base/maths.h"

#define PROGRAM "erosion/amplify_trunks"

// Steps in which rivers seek their ends, gather their water and cut through rims, and in which
// their valleys are widened and smoothed.
enum { SEEKING = 56, GATHERING = 36, BREACHING = 16, WIDENING = 8, SMOOTHING = 3 };
_Static_assert(SEEKING + 1 + GATHERING + BREACHING + WIDENING + SMOOTHING == TRUNKS_REACH,
               "one cell a step");

static const double LEAST_SLOPE = 1e-4;
// As shares of the slope of a valley's sides: that of their first cell, without which the valley
// would be so narrow that wear dams it, and the greatest of its floor.
static const double FOOT_SLOPE = 0.45;
static const double FLOOR_SLOPE = 0.08;

// The share of the ground's height above a river by which its bed climbs in a cell. It grows in the
// last steps, or beds would end in a cliff around a square.
static double climb_at(int step)
{
    return 0.015 + 0.15 * pow_portable((double)step / SEEKING, 8);
}

static field seek_beds(const bounded_level *level)
{
    op_call *call = level->call;
    window area = level->heights.window;
    field toll = op_scratch(call, area);
    OP_LAUNCH(call, PROGRAM, "toll_cells", weighing(each_vector(area), 4), arg_field(toll),
              arg_corner(area), arg_uint(level->seed + 4));
    field spares[] = {op_scratch(call, area), op_scratch(call, area)};
    field beds = level->heights;
    for (int step = 0; step < SEEKING; step++) {
        area = window_inside(area);
        field next = reused_for(spares[step % 2], area);
        OP_LAUNCH(call, PROGRAM, "seek_beds", weighing(each_vector(area), 2), arg_field(next),
                  arg_field(beds), arg_part(level->heights, area), arg_part(toll, area),
                  arg_float(climb_at(step)), arg_float(LEAST_SLOPE * level->cell));
        beds = next;
    }
    op_drop(call, toll.buffer);
    op_drop(call, spares[SEEKING % 2].buffer);
    return beds;
}

static field choose_ways(const bounded_level *level, field beds)
{
    window area = window_inside(beds.window);
    field ways = op_scratch(level->call, area);
    OP_LAUNCH(level->call, PROGRAM, "choose_ways", weighing(each_vector(area), 3), arg_field(ways),
              arg_field(beds), arg_corner(area), arg_uint(level->seed + 5));
    return ways;
}

static field gather_water(op_call *call, field ways)
{
    window area = ways.window;
    field spares[] = {op_scratch(call, area), op_scratch(call, area)};
    field water = field_constant(area, 1);
    for (int step = 0; step < GATHERING; step++) {
        field next = reused_for(spares[step % 2], window_inside(water.window));
        OP_LAUNCH(call, PROGRAM, "gather_water", weighing(each_vector(next.window), 2),
                  arg_field(next), arg_field(water), arg_part(ways, water.window));
        water = next;
    }
    op_drop(call, spares[GATHERING % 2].buffer);
    return water;
}

// It overwrites `valleys`.
static field breach(const bounded_level *level, field valleys, field ways, field beds)
{
    field spare = op_scratch(level->call, valleys.window);
    for (int step = 0; step < BREACHING; step++) {
        window area = valleys.window;
        field next = reused_for(spare, window_inside(area));
        OP_LAUNCH(level->call, PROGRAM, "breach_step", weighing(each_vector(next.window), 3),
                  arg_field(next), arg_field(valleys), arg_part(ways, area),
                  arg_part(level->water, area), arg_part(beds, next.window));
        spare = valleys;
        valleys = next;
    }
    return valleys;
}

field bounded_trunks(bounded_level *level)
{
    op_call *call = level->call;
    field ground = level->heights;
    field beds = seek_beds(level);
    field ways = choose_ways(level, beds);
    level->water = gather_water(call, ways);
    window area = level->water.window;
    field valleys = op_scratch(call, area);
    field sides = op_scratch(call, area);
    OP_LAUNCH(call, PROGRAM, "sink_rivers", weighing(each_vector(area), 6), arg_field(valleys),
              arg_field(sides), arg_part(ground, area), arg_part(beds, area),
              arg_field(level->water), arg_field(op_input_on(call, "deposition", area)),
              arg_field(op_input_on(call, "hardness", area)),
              arg_float(0.8 * tan_degrees(op_number(call, "talus_angle")) * level->cell),
              arg_corner(area), arg_uint(level->seed + 6));
    valleys = bounded_envelope(call, breach(level, valleys, ways, beds), sides, FOOT_SLOPE, 1);
    valleys = bounded_envelope(call, valleys, sides, 1, WIDENING - 1);
    area = window_grow(valleys.window, -SMOOTHING, -SMOOTHING);
    level->heights = op_scratch(call, area);
    OP_LAUNCH(call, PROGRAM, "cut_valleys", each_vector(area), arg_field(level->heights),
              arg_part(ground, area), arg_part(valleys, area), arg_part(beds, area),
              arg_part(level->strength, area), arg_float(level->sea));
    beds = bounded_envelope(call, field_crop(beds, sides.window), sides, FLOOR_SLOPE, WIDENING);
    return bounded_soften(call, beds, SMOOTHING);
}
