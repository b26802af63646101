#include "ops/refine/weathering.h"

#include "launchers/refine/weathering.h"

// Each step takes a cell off every side. The last leaves its slopes in `slopes`.
static level_land worn(op_call *call, level_land land, field *slopes, const level_rules *rules)
{
    window area = land.heights.window;
    field inherited = land.water, shares = field_constant(area, 0), earlier = shares;
    for (int step = 1; step <= WEATHERING_STEPS; step++) {
        window inner = window_grow(area, -1, -1);
        bool is_last = step == WEATHERING_STEPS;
        field none = field_constant(inner, 0), heights = op_scratch(call, inner);
        field next_shares = is_last ? none : op_scratch(call, inner);
        land.water = is_last ? op_scratch(call, inner) : none;
        *slopes = is_last ? op_scratch(call, inner) : none;
        launch_weather_step(
            call, weighing(each_vector(inner), 10), heights, next_shares, land.water, *slopes,
            land.heights, field_crop(earlier, area), shares, field_crop(inherited, inner),
            field_crop(land.broad_slopes, inner), arg_float(1 / mean_spacing(area.lattice)),
            arg_float2(rules->retreat.hills, rules->retreat.mountains),
            arg_float2(rules->spared.hills, rules->spared.mountains), arg_float(rules->faint_bends),
            arg_float(rules->springs), arg_corner(inner), arg_uint(~rules->seed + 4));
        DROP_FIELDS(call, earlier, shares);
        earlier = land.heights;
        land.heights = heights;
        shares = next_shares;
        area = inner;
    }
    DROP_FIELDS(call, earlier, inherited);
    return land;
}

static level_land roughened(op_call *call, level_land land, field slopes, const level_rules *rules)
{
    window area = land.heights.window;
    double cell = mean_spacing(area.lattice);
    level_land result = {op_scratch(call, area), land.water, op_scratch(call, area)};
    launch_roughen_ground(
        call, weighing(each_vector(area), 10), result.heights, result.broad_slopes, land.heights,
        slopes, field_crop(land.broad_slopes, area),
        arg_float2(cell * rules->bumps.soil, cell * rules->bumps.rock),
        arg_float2(cell * rules->ledges.soil, cell * rules->ledges.rock),
        arg_float(rules->least_bumpy_slope), arg_float(1 / (cell * rules->bed_thickness)),
        arg_corner(area), arg_uint(~rules->seed));
    DROP_FIELDS(call, land.heights, land.broad_slopes, slopes);
    return result;
}

// Takes over `fine`, which lies under `coarse`. The result lacks one coarse cell on each side.
static field with_means(op_call *call, field fine, field coarse)
{
    window inner = window_grow(coarse.window, -1, -1), area = window_grow(fine.window, -2, -2);
    field shortfalls = op_scratch(call, coarse.window), result = op_scratch(call, area);
    launch_find_shortfalls(call, weighing(each_vector(coarse.window), 2), shortfalls, coarse, fine);
    launch_restore_means(call, weighing(each_vector(inner), 4), result, field_crop(fine, area),
                         shortfalls);
    DROP_FIELDS(call, fine, shortfalls);
    return result;
}

level_land weathered(op_call *call, level_land land, field coarse, const level_rules *rules)
{
    field slopes;
    land = worn(call, land, &slopes, rules);
    land = roughened(call, land, slopes, rules);
    window inner = window_grow(coarse.window, -WEATHERING_STEPS / 2, -WEATHERING_STEPS / 2);
    land.heights = with_means(call, land.heights, field_crop(coarse, inner));
    return land;
}
