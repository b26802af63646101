// Exact positions: 64-bit integers in units of 2^-32 m.
#include "lib/grid.cl"

// A window's first sample and its steps. If the steps are 0, `positions` holds a position for each
// sample instead, and `window` its pitch and the stride of its planes.
#define POSITIONS global const uint *positions, long4 window
#define PASS_POSITIONS positions, window
#define IS_WINDOW (window.z != 0)

// A coordinate as it is stored. Vectors of 64-bit numbers are slow to pack and unpack, so the
// kernels that every warp runs keep to this form.
typedef struct {
    intN high;
    uintN low;
} halves;

INLINE halves halves_of(longN coordinate)
{
    halves parts = {to_intN(coordinate >> 32), to_uintN(as_ulongN(coordinate))};
    return parts;
}

INLINE longN joined(halves parts)
{
    return as_longN(to_ulongN(parts.low) | (to_ulongN(as_uintN(parts.high)) << 32));
}

INLINE halves add_halves(halves a, halves b)
{
    uintN low = a.low + b.low, high = as_uintN(a.high) + as_uintN(b.high);
    halves sum = {as_intN(low < a.low ? high + 1 : high), low};
    return sum;
}

INLINE halves stored_coordinate(POSITIONS, int column, int row, int plane)
{
    global const float *low =
        (global const float *)positions + (row * window.x + column + plane * window.y);
    halves parts = {as_intN(load_samples(low + window.y)), as_uintN(load_samples(low))};
    return parts;
}

INLINE longN position_x(POSITIONS, int column, int row)
{
    if (IS_WINDOW) {
        return (window.x + column * window.z) + to_longN(LANE_INDEX) * window.z;
    }
    return joined(stored_coordinate(PASS_POSITIONS, column, row, 0));
}

INLINE longN position_y(POSITIONS, int column, int row)
{
    return IS_WINDOW ? (longN)(window.y - row * window.w)
                     : joined(stored_coordinate(PASS_POSITIONS, column, row, 2));
}

INLINE halves halves_x(POSITIONS, int column, int row)
{
    if (IS_WINDOW) {
        return add_halves(halves_of((longN)(window.x + column * window.z)),
                          halves_of(to_longN(LANE_INDEX) * window.z));
    }
    return stored_coordinate(PASS_POSITIONS, column, row, 0);
}

INLINE halves halves_y(POSITIONS, int column, int row)
{
    if (IS_WINDOW) {
        return halves_of((longN)(window.y - row * window.w));
    }
    return stored_coordinate(PASS_POSITIONS, column, row, 2);
}

#define POSITION_X position_x(PASS_POSITIONS, column, row)
#define POSITION_Y position_y(PASS_POSITIONS, column, row)

// Subtract a nearby origin first to keep precision. Converting the halves apart needs no 64-bit
// conversion, which most processors lack in vectors.
INLINE floatN to_metres(longN coordinate)
{
    intN whole = to_intN((coordinate + 0x80000000L) >> 32);
    intN rest = as_intN(to_uintN(as_ulongN(coordinate)));
    return fma(to_floatN(rest), (floatN)0x1p-32f, to_floatN(whole));
}

// Kept within 10^9 m; a void gives 0.
INLINE floatN bounded_metres(floatN metres)
{
    metres = metres == metres ? metres : (floatN)0.0f;
    metres = metres < 1e9f ? metres : (floatN)1e9f;
    return metres > -1e9f ? metres : (floatN)-1e9f;
}

// Of bounded metres.
INLINE halves halves_from_metres(floatN metres)
{
    intN whole = to_intN(metres);
    intN rest = to_intN((metres - to_floatN(whole)) * 0x1p31f);
    halves parts = {whole + (rest >> 31), as_uintN(rest) << 1};
    return parts;
}

INLINE longN from_metres(floatN metres)
{
    return joined(halves_from_metres(bounded_metres(metres)));
}

// coordinate * factor / 2^32, rounded down: `factor` is a number in 32.32 fixed point.
INLINE longN scale_coordinate(longN coordinate, long factor)
{
    ulongN low = as_ulongN(coordinate) & 0xffffffffUL;
    ulong factor_low = as_ulong(factor) & 0xffffffffUL;
    return as_longN(as_ulongN(coordinate >> 32) * as_ulong(factor) + low * as_ulong(factor >> 32) +
                    ((low * factor_low) >> 32));
}

INLINE longN clamp_coordinate(longN coordinate, long low, long high)
{
    return coordinate < low ? (longN)low : coordinate > high ? (longN)high : coordinate;
}

// Positions stop at 10^9 m.
INLINE void store_coordinate(OUTPUT(moved), int column, int row, int plane, halves parts)
{
    const int farthest = 1000000000;
    global float *low = &CELL(moved, column, row) + plane * moved_view.w;
    intN is_past = (parts.high >= farthest) | (parts.high < -farthest);
    store_samples(as_floatN(is_past ? (uintN)0 : parts.low), low);
    store_samples(as_floatN(min(max(parts.high, -farthest), farthest)), low + moved_view.w);
}

// Into the field that op_positions_output() gives.
INLINE void store_halves(OUTPUT(moved), int column, int row, halves x, halves y)
{
    store_coordinate(PASS(moved), column, row, 0, x);
    store_coordinate(PASS(moved), column, row, 2, y);
}

INLINE void store_positions(OUTPUT(moved), int column, int row, longN x, longN y)
{
    store_halves(PASS(moved), column, row, halves_of(x), halves_of(y));
}
