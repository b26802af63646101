// The plains that floor the valleys of `amplify`.
#include "erosion/lib/bounded.cl"

kernel void measure_steepness(GRID, OUTPUT(steepness), FIELD(heights))
{
    EACH_VECTOR;
    NINE(h, heights);
    STORE(steepness, steepness_of(h));
}

kernel void soften(GRID, OUTPUT(soft), FIELD(samples))
{
    EACH_VECTOR;
    NINE(h, samples);
    floatN change = 0.0f;
    EACH_NEIGHBOUR (k) {
        change += is_void(h[k]) ? (floatN)0.0f : (h[k] - h[CENTRE]) * (k % 2 ? 0.125f : 0.0625f);
    }
    STORE(soft, h[CENTRE] + change);
}

// Sediment is as deep as the land around is steep, so plains have a width in cells. It cannot stay
// steeper than `rise`, so steep streams get none.
kernel void heap_sediment(GRID, OUTPUT(plain), OUTPUT(rise), FIELD(heights), FIELD(steepness),
                          FIELD(deposition), FIELD(strength))
{
    EACH_VECTOR;
    floatN amount = 2.0f * unit(LOAD(deposition)) * unit(LOAD(strength));
    STORE(plain, LOAD(heights) + (amount - 0.8f) * LOAD(steepness));
    STORE(rise, 0.1f * amount * LOAD(steepness));
}

kernel void limit_rise(GRID, OUTPUT(limited), FIELD(samples), FIELD(rise), float scale)
{
    EACH_VECTOR;
    NINE(h, samples);
    floatN lowest = h[CENTRE];
    EACH_NEIGHBOUR (k) {
        lowest = lower(lowest, fma(scale * LOAD(rise), (floatN)LENGTH_OF(k), h[k]));
    }
    STORE(limited, lowest);
}

kernel void floor_valleys(GRID, OUTPUT(floored), FIELD(plain), FIELD(floors))
{
    EACH_VECTOR;
    STORE(floored, maxN(LOAD(plain), LOAD(floors)));
}
