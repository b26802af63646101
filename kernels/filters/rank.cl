#include "filters/lib/stack.cl"
#include "filters/lib/taps.h"
#include "lib/maths.cl"

// `taps` holds pairs of offsets from the north-west corner of the neighbourhood.
#define TAP(i, at_row) LOAD_AT(samples, column + taps[2 * (i)], (at_row) + taps[2 * (i) + 1])

// The greatest for a `sign` of 1, and the least for -1. Voids are left out.
INLINE floatN outermost(floatN a, floatN b, float sign)
{
    return (sign * b > sign * a) | is_void(a) ? b : a;
}

kernel void extreme(GRID, OUTPUT(result), FIELD(samples), global const int *taps, int count,
                    float sign)
{
    EACH_STACK;
    floatN best[STACK_ROWS];
    EACH_LAYER {
        best[layer] = -INFINITY;
    }
    for (int i = 0; i < count; i++) {
        EACH_LAYER {
            floatN value = sign * TAP(i, LAYER_ROW);
            best[layer] = value > best[layer] ? value : best[layer];
        }
    }
    EACH_LAYER {
        STORE_LAYER(result, best[layer] == -INFINITY ? (floatN)NO_DATA : sign * best[layer]);
    }
}

// `network` lists the pairs to put in order, which is the same path for every lane. Voids go to the
// bottom and the top by turns, and so leave the middle where it is.
kernel void median(GRID, OUTPUT(result), FIELD(samples), global const int *taps, int count,
                   global const uchar *network, int pairs)
{
    EACH_VECTOR;
    floatN values[MOST_TAPS];
    floatN for_void = -INFINITY;
    intN known = 0;
    for (int i = 0; i < count; i++) {
        floatN value = TAP(i, row);
        values[i] = is_void(value) ? for_void : value;
        for_void = is_void(value) ? -for_void : for_void;
        known |= !is_void(value);
    }
    for (int i = 0; i < pairs; i++) {
        int first = network[2 * i], second = network[2 * i + 1];
        floatN a = values[first], b = values[second];
        values[first] = a < b ? a : b;
        values[second] = a > b ? a : b;
    }
    STORE(result, known != 0 ? values[count / 2] : (floatN)NO_DATA);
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
