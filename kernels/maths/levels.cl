#include "lib/grid.cl"
#include "lib/maths.cl"

enum { UP, DOWN };

kernel void op_select(GRID, OUTPUT(result), FIELD(input), FIELD(low), FIELD(high), FIELD(softness))
{
    EACH_VECTOR;
    floatN value = LOAD(input);
    floatN beyond = maxN(LOAD(low) - value, value - LOAD(high));
    STORE(result, beyond <= 0.0f ? (floatN)1.0f
                                 : smoothN(1.0f - beyond / maxN(LOAD(softness), SMALLEST_NORMAL)));
}

kernel void op_remap(GRID, OUTPUT(result), FIELD(input), float2 from, float2 to, int clamped)
{
    EACH_VECTOR;
    floatN value = LOAD(input) - from.x;
    floatN step = value >= 0.0f ? (floatN)1.0f : value * 0.0f;
    floatN t = from.x == from.y ? step : value / (from.y - from.x);
    STORE(result, mixN(to.x, to.y, clamped ? clampN(t, 0.0f, 1.0f) : t));
}

kernel void op_clamp(GRID, OUTPUT(result), FIELD(input), FIELD(low), FIELD(high), FIELD(smoothness))
{
    EACH_VECTOR;
    floatN width = LOAD(smoothness);
    STORE(result, smooth_min(-smooth_min(-LOAD(input), -LOAD(low), width), LOAD(high), width));
}

INLINE float secant(global const float *points, int first)
{
    float run = points[2 * first + 2] - points[2 * first];
    return run > 0.0f ? (points[2 * first + 3] - points[2 * first + 1]) / run : 0.0f;
}

// The harmonic mean of the secants either side keeps the curve monotone (Fritsch and Butland 1984).
INLINE float tangent(global const float *points, int count, int at)
{
    float before = secant(points, max(at - 1, 0));
    float after = secant(points, min(at, count - 2));
    return before * after > 0.0f ? 2.0f * before * after / (before + after) : 0.0f;
}

kernel void op_curve(GRID, OUTPUT(result), FIELD(input), global const float *points, int count,
                     int smooth)
{
    EACH_VECTOR;
    floatN value = LOAD(input);
    floatN mapped = is_void(value) ? value : (floatN)points[1];
    for (int i = 0; i + 1 < count && any_lane(value > points[2 * i]); i++) {
        float run = points[2 * i + 2] - points[2 * i];
        float rise = points[2 * i + 3] - points[2 * i + 1];
        floatN t = minN((value - points[2 * i]) / run, 1.0f);
        floatN along = mixN(points[2 * i + 1], points[2 * i + 3], t);
        if (smooth) {
            floatN bow = mixN(tangent(points, count, i) * run - rise,
                              rise - tangent(points, count, i + 1) * run, t);
            along = fma(t * (1.0f - t), bow, along);
        }
        mapped = value > points[2 * i] ? along : mapped;
    }
    STORE(result, mapped);
}

kernel void op_terrace(GRID, OUTPUT(result), FIELD(input), float step, FIELD(sharpness),
                       FIELD(offset), FIELD(mask))
{
    EACH_VECTOR;
    floatN value = LOAD(input);
    floatN steps = (value - LOAD(offset)) / step;
    floatN within = steps - floorN(steps);
    floatN level = clampN(LOAD(sharpness), 0.0f, 0.999f);
    floatN climbed = clampN((within - 0.5f * level) / (1.0f - level), 0.0f, 1.0f);
    floatN eased = mixN(climbed, smoothN(climbed), minN(4.0f * level, 1.0f));
    STORE(result, fma((eased - within) * step, clampN(LOAD(mask), 0.0f, 1.0f), value));
}

kernel void op_fold(GRID, OUTPUT(result), FIELD(input), FIELD(level), int direction,
                    FIELD(smoothness))
{
    EACH_VECTOR;
    floatN above = LOAD(input) - LOAD(level);
    floatN below = smooth_min(above, -above, LOAD(smoothness));
    STORE(result, direction == UP ? LOAD(level) - below : LOAD(level) + below);
}
