#include "lib/grid.cl"
#include "lib/maths.cl"

// `taps` holds pairs of offsets from the north-west corner of the neighbourhood.
#define TAP(i) LOAD_AT(samples, column + taps[2 * (i)], row + taps[2 * (i) + 1])

// The greatest for a `sign` of 1, and the least for -1. Voids are left out.
INLINE floatN outermost(floatN a, floatN b, float sign)
{
    return (sign * b > sign * a) | is_void(a) ? b : a;
}

kernel void extreme(GRID, OUTPUT(result), FIELD(samples), global const int *taps, int count,
                    float sign)
{
    EACH_VECTOR;
    floatN best = NO_DATA;
    for (int i = 0; i < count; i++) {
        best = outermost(best, TAP(i), sign);
    }
    STORE(result, best);
}

// Numbers the floats in ascending order, with 0 at 2^31.
INLINE floatN float_at(uintN place)
{
    return as_floatN(place >= 0x80000000u ? place ^ 0x80000000u : ~place);
}

// Bisects the floats for the last one that has under half of the samples below it. Unlike sorting,
// that takes the same path in every lane.
kernel void median(GRID, OUTPUT(result), FIELD(samples), global const int *taps, int count)
{
    EACH_VECTOR;
    intN known = 0;
    for (int i = 0; i < count; i++) {
        known = is_void(TAP(i)) ? known : known + 1;
    }
    const uint place_of_infinity = 0xff800000u;
    uintN place = 0;
    for (uint bit = 0x80000000u; bit; bit >>= 1) {
        uintN trial = place | bit;
        floatN limit = float_at(trial);
        intN below = 0;
        for (int i = 0; i < count; i++) {
            below = TAP(i) < limit ? below + 1 : below;
        }
        place = (2 * below < known) & (trial <= place_of_infinity) ? trial : place;
    }
    STORE(result, float_at(place));
}

// A result from a coarser lattice may have missed the sample itself; a `sign` of 0 accepts that.
kernel void apply_rank(GRID, OUTPUT(result), FIELD(input), FIELD(ranked), FIELD(mask), float sign)
{
    EACH_VECTOR;
    floatN value = LOAD(input);
    floatN changed =
        mixN(value, outermost(LOAD(ranked), value, sign), clampN(LOAD(mask), 0.0f, 1.0f));
    STORE(result, is_void(value) ? value : changed);
}

kernel void plateau(GRID, OUTPUT(result), FIELD(input), FIELD(lowest), FIELD(highest), FIELD(depth),
                    FIELD(mask))
{
    EACH_VECTOR;
    floatN value = LOAD(input);
    floatN level = maxN(outermost(LOAD(highest), value, 1.0f) - maxN(LOAD(depth), 0.0f),
                        outermost(LOAD(lowest), value, -1.0f));
    STORE(result, mixN(value, minN(value, level), clampN(LOAD(mask), 0.0f, 1.0f)));
}
