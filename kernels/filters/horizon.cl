#include "filters/lib/stack.cl"
#include "lib/maths.cl"

INLINE floatN height_along(FIELD(heights), int column, int row, float across)
{
    return mixN(LOAD_AT(heights, column, row), LOAD_AT(heights, column + 1, row), across);
}

// The gradient up to the horizon, for each layer. `ray` is in samples a metre. `walk` holds the
// least step, the distance to go, and the step as a share of the distance gone. Voids hide nothing.
INLINE void horizon(GRID, FIELD(heights), int column, int row, int2 margin, float2 ray, float4 walk,
                    floatN *steepest)
{
    floatN here[STACK_ROWS];
    EACH_LAYER {
        here[layer] = LOAD_AT(heights, column + margin.x, LAYER_ROW + margin.y);
        steepest[layer] = -1e9f;
    }
    float gone = 0.0f;
    while (gone < walk.y) {
        gone += gone * walk.z > walk.x ? gone * walk.z : walk.x;
        gone = gone < walk.y ? gone : walk.y;
        float x = fma(ray.x, gone, (float)margin.x), y = fma(ray.y, gone, (float)margin.y);
        int left = (int)x, top = (int)y;
        floatN north = height_along(PASS(heights), column + left, row + top, x - (float)left);
        EACH_LAYER {
            floatN south =
                height_along(PASS(heights), column + left, LAYER_ROW + top + 1, x - (float)left);
            floatN rise = (mixN(north, south, y - (float)top) - here[layer]) * (1.0f / gone);
            steepest[layer] = rise > steepest[layer] ? rise : steepest[layer];
            north = south;
        }
    }
    EACH_LAYER {
        steepest[layer] = minN(steepest[layer], 1e9f);
    }
}

kernel void sky_view(GRID, OUTPUT(result), FIELD(heights), int2 margin, global const float *rays,
                     int count, float4 walk)
{
    EACH_STACK;
    floatN hidden[STACK_ROWS] = {(floatN)0.0f};
    for (int i = 0; i < count; i++) {
        floatN rises[STACK_ROWS];
        horizon(grid, PASS(heights), column, row, margin, (float2)(rays[2 * i], rays[2 * i + 1]),
                walk, rises);
        EACH_LAYER {
            floatN rise = maxN(rises[layer], 0.0f);
            hidden[layer] += rise / hypotN(rise, 1.0f);
        }
    }
    EACH_LAYER {
        STORE_LAYER(result, 1.0f - hidden[layer] / (float)count);
    }
}

kernel void sun_view(GRID, OUTPUT(result), FIELD(heights), int2 margin, float2 ray, float4 walk,
                     float altitude, float softness)
{
    EACH_STACK;
    floatN rises[STACK_ROWS];
    horizon(grid, PASS(heights), column, row, margin, ray, walk, rises);
    EACH_LAYER {
        floatN angle = atan2N(rises[layer], 1.0f) * DEGREES_PER_RADIAN;
        STORE_LAYER(result, smoothN((altitude - angle) / softness + 0.5f));
    }
}

kernel void apply_light(GRID, OUTPUT(result), FIELD(input), FIELD(light), FIELD(mask))
{
    EACH_VECTOR;
    floatN value = LOAD(input);
    STORE(result, is_void(value) ? value : mixN(1.0f, LOAD(light), clampN(LOAD(mask), 0.0f, 1.0f)));
}
