#include "lib/grid.cl"
#include "lib/maths.cl"

// `x` and `y` are positive, and the same in every lane.
INLINE floatN height_between(FIELD(heights), int column, int row, float x, float y)
{
    int left = (int)x;
    int top = (int)y;
    column += left;
    row += top;
    floatN across = x - (float)left;
    floatN north = mixN(LOAD_AT(heights, column, row), LOAD_AT(heights, column + 1, row), across);
    floatN south =
        mixN(LOAD_AT(heights, column, row + 1), LOAD_AT(heights, column + 1, row + 1), across);
    return mixN(north, south, y - (float)top);
}

// The gradient up to the horizon. `ray` is in samples a metre. `walk` holds the least step, the
// distance to go, and the step as a share of the distance gone. Voids hide nothing.
INLINE floatN horizon(FIELD(heights), int column, int row, int2 margin, float2 ray, float4 walk)
{
    floatN here = LOAD_AT(heights, column + margin.x, row + margin.y);
    floatN steepest = -1e9f;
    float gone = 0.0f;
    while (gone < walk.y) {
        gone += gone * walk.z > walk.x ? gone * walk.z : walk.x;
        gone = gone < walk.y ? gone : walk.y;
        floatN there = height_between(PASS(heights), column, row, fma(ray.x, gone, (float)margin.x),
                                      fma(ray.y, gone, (float)margin.y));
        floatN rise = (there - here) * (1.0f / gone);
        steepest = rise > steepest ? rise : steepest;
    }
    return minN(steepest, 1e9f);
}

kernel void sky_view(GRID, OUTPUT(result), FIELD(heights), int2 margin, global const float *rays,
                     int count, float4 walk)
{
    EACH_VECTOR;
    floatN hidden = 0.0f;
    for (int i = 0; i < count; i++) {
        float2 ray = (float2)(rays[2 * i], rays[2 * i + 1]);
        floatN rise = maxN(horizon(PASS(heights), column, row, margin, ray, walk), 0.0f);
        hidden += rise / hypotN(rise, 1.0f);
    }
    STORE(result, 1.0f - hidden / (float)count);
}

kernel void sun_view(GRID, OUTPUT(result), FIELD(heights), int2 margin, float2 ray, float4 walk,
                     float altitude, float softness)
{
    EACH_VECTOR;
    floatN rise = horizon(PASS(heights), column, row, margin, ray, walk);
    STORE(result, smoothN((altitude - atan2N(rise, 1.0f) * DEGREES_PER_RADIAN) / softness + 0.5f));
}

kernel void apply_light(GRID, OUTPUT(result), FIELD(input), FIELD(light), FIELD(mask))
{
    EACH_VECTOR;
    floatN value = LOAD(input);
    STORE(result, is_void(value) ? value : mixN(1.0f, LOAD(light), clampN(LOAD(mask), 0.0f, 1.0f)));
}
