#include "color/lib/color.cl"
#include "color/lib/stops.h"

INLINE rgba stop_color(global const float *stops, intN index)
{
    return (rgba){gather(stops + 1, index), gather(stops + 2, index), gather(stops + 3, index),
                  gather(stops + 4, index)};
}

// Two stops at one value make a sharp edge.
kernel void colorize(GRID, OUTPUT(output), FIELD(input), global const float *stops, int count)
{
    EACH_VECTOR;
    floatN value = LOAD(input);
    intN below = 0;
    for (int i = 1; i < count; i++) {
        below = value >= stops[i * STOP_SIZE] ? (intN)(i * STOP_SIZE) : below;
    }
    intN above = min(below + STOP_SIZE, (count - 1) * STOP_SIZE);
    floatN start = gather(stops, below);
    floatN span = gather(stops, above) - start;
    floatN amount =
        span > 0.0f ? unit_clamp((0.5f * value - 0.5f * start) / (0.5f * span)) : (floatN)0.0f;
    amount = is_void(value) ? value : amount;
    rgba color = mix_by_opacity(stop_color(stops, below), stop_color(stops, above), amount);
    STORE_RGBA(output, to_codes(color));
}
