#include "lib/hash.cl"
#include "lib/maths.cl"
#include "lib/position.cl"

// How far a bed's base lies from its regular place, in beds.
INLINE floatN base_shift(intN bed, float variation, uint seed)
{
    return (unit_random(hash_cell(seed, bed, 0)) - 0.5f) * (0.8f * variation);
}

// `relief` is a bed's true thickness, which is how far its cap can stand out.
kernel void expose_beds(GRID, POSITIONS, OUTPUT(stepped), OUTPUT(hardness), OUTPUT(beds),
                        OUTPUT(wear), OUTPUT(sediment), OUTPUT(lost), FIELD(heights), FIELD(fold),
                        FIELD(strength), FIELD(mask), long2 tilt, float thickness, float relief,
                        float variation, uint seed)
{
    EACH_VECTOR;
    floatN height = LOAD(heights);
    floatN above = height - LOAD(fold);
    // Counted in fixed point, so that beds are as crisp far from the origin as near it.
    ulongN level = as_ulongN(from_metres(above / thickness)) +
                   as_ulongN(scale_coordinate(POSITION_X, tilt.x)) +
                   as_ulongN(scale_coordinate(POSITION_Y, tilt.y));
    intN regular = as_intN(to_uintN(level >> 32));
    floatN within = unit_random(to_uintN(level)) + (above - above);
    intN step = within < base_shift(regular, variation, seed) ? (intN)-1 : (intN)0;
    step = within >= 1.0f + base_shift(regular + 1, variation, seed) ? (intN)1 : step;
    intN bed = regular + step;
    floatN base = base_shift(bed, variation, seed);
    floatN size = 1.0f + base_shift(bed + 1, variation, seed) - base;
    floatN up = (within - to_floatN(step) - base) / size;

    floatN own = unit_random(hash_cell(seed, bed, 1));
    floatN cap = fma(own, (floatN)(0.2f * variation), (floatN)0.16f);
    floatN into_cap = (up - (1.0f - cap)) / cap;
    // A concave apron of scree leads up to the cliff.
    floatN profile = mixN(up * up * up, smoothN(into_cap), 0.6f);
    floatN acts = clampN(LOAD(mask), 0.0f, 1.0f);
    floatN metres = size * relief * clampN(LOAD(strength), 0.0f, 1.0f) * acts;
    floatN surface = minN(profile, up), rock = minN(smoothN(into_cap), surface);
    floatN hard = smoothN(4.0f * into_cap + 1.0f) * smoothN(24.0f * (1.0f - up));
    STORE(stepped, fma(surface - up, metres, height));
    STORE(hardness, mixN(0.5f, mixN(0.3f, 1.0f - own * (0.3f * variation), hard), acts));
    STORE(beds, own + (up - up));
    STORE(wear, (up - rock) * metres);
    STORE(sediment, (surface - rock) * metres);
    STORE(lost, (up - surface) * metres);
}
