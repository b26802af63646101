// Exact positions: 64-bit integers in units of 2^-32 m.
#include "lib/grid.cl"

// A window's first sample and its steps. If the steps are 0, `positions` holds a position for each
// sample instead, and `window` its pitch and the stride of its planes.
#define POSITIONS global const uint *positions, long4 window
#define PASS_POSITIONS positions, window
#define IS_WINDOW (window.z != 0)

INLINE longN stored_coordinate(POSITIONS, int column, int row, int plane)
{
    global const uint *low = positions + (row * window.x + column + plane * window.y);
    return as_longN(to_ulongN(load_lanes(low)) | (to_ulongN(load_lanes(low + window.y)) << 32));
}

INLINE longN position_x(POSITIONS, int column, int row)
{
    if (IS_WINDOW) {
        return (window.x + column * window.z) + to_longN(LANE_INDEX) * window.z;
    }
    return stored_coordinate(PASS_POSITIONS, column, row, 0);
}

INLINE longN position_y(POSITIONS, int column, int row)
{
    return IS_WINDOW ? (longN)(window.y - row * window.w)
                     : stored_coordinate(PASS_POSITIONS, column, row, 2);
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
INLINE longN from_metres(floatN metres)
{
    metres = metres > 1e9f ? (floatN)1e9f : metres < -1e9f ? (floatN)-1e9f : metres;
    metres = metres == metres ? metres : (floatN)0.0f;
    intN whole = to_intN(metres);
    intN rest = to_intN((metres - to_floatN(whole)) * 0x1p31f);
    return as_longN((as_ulongN(to_longN(whole)) << 32) + (as_ulongN(to_longN(rest)) << 1));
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

// Into the field that op_positions_output() gives. Positions stop at 10^9 m.
INLINE void store_positions(OUTPUT(moved), int column, int row, longN x, longN y)
{
    const long farthest = 1000000000L << 32;
    global uint *cells = (global uint *)moved + INDEX(moved, column, row);
    ulongN bits_x = as_ulongN(clamp_coordinate(x, -farthest, farthest));
    ulongN bits_y = as_ulongN(clamp_coordinate(y, -farthest, farthest));
    store_lanes(to_uintN(bits_x), cells);
    store_lanes(to_uintN(bits_x >> 32), cells + moved_view.w);
    store_lanes(to_uintN(bits_y), cells + 2 * moved_view.w);
    store_lanes(to_uintN(bits_y >> 32), cells + 3 * moved_view.w);
}
