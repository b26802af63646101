// What the stages of `amplify` share. A stencil reads fields that have a margin of one, so its
// result is two cells smaller each way, and no cell ever depends on where a window ends.
#include "erosion/lib/rock.cl"

#define BESIDE(name, k) LOAD_AT(name, column + 1 + EAST_OF(k), row + 1 + SOUTH_OF(k))
// Of a field that is not constant.
#define NINE(name, from)                                                                           \
    floatN name[9];                                                                                \
    _Pragma("unroll") for (int k = 0; k < 9; k++)                                                  \
    {                                                                                              \
        name[k] = load_samples(from + INDEX(from, column, row + k / 3) + k % 3);                   \
    }

#define LENGTH_OF(k) ((k) % 2 ? 1.0f : 1.41421356f)
#define NEARNESS_OF(k) ((k) % 2 ? 1.0f : 0.70710678f)

// The lesser, where a void `other` loses.
INLINE floatN lower(floatN own, floatN other)
{
    return other < own ? other : own;
}

// The sea stays at its level and the land above it, by so little that no river is dammed.
INLINE floatN keep_dry(floatN height, floatN ground, float sea)
{
    floatN lowest = sea > -INFINITY ? sea + 0.002f * (ground - sea) : (floatN)sea;
    return ground > sea ? maxN(height, lowest) : ground;
}

// The mean drop or climb to a neighbour, scaled to give about the slope of a plane.
INLINE floatN steepness_of(const floatN *h)
{
    floatN sum = 0.0f;
    EACH_NEIGHBOUR (k) {
        sum += positive(absN(h[k] - h[CENTRE])) * NEARNESS_OF(k);
    }
    return 0.2f * sum;
}

// A cell's place on its level, modulo 2^32. `corner` is that of the grid's first cell.
typedef struct {
    uintN column, row;
} place;

INLINE place place_of(int2 corner, int column, int row)
{
    place at = {as_uintN(column + LANE_INDEX) + as_uint(corner.x),
                (uintN)(as_uint(row) + as_uint(corner.y))};
    return at;
}

// From 0 to 1.
INLINE floatN white_at(uint seed, place at)
{
    return unit_random(hash_cell(seed, as_intN(at.column), as_intN(at.row)));
}

// Gradient noise from about -1 to 1, turned off the grid's axes. Its coordinates are fixed-point
// numbers that wrap, so it is as fine far out as at the origin.
INLINE floatN noise_at(uint seed, place at, float wavelength)
{
    enum { BITS = 10, ONE = 1 << BITS, LAST = (1 << (32 - BITS)) - 1 };
    uint along = (uint)(0.891f * ONE / wavelength);
    uint across = (uint)(0.454f * ONE / wavelength);
    uintN east = at.column * along + at.row * across + seed;
    uintN south = at.row * along - at.column * across + (seed >> BITS);
    intN x = as_intN(east >> BITS);
    intN y = as_intN(south >> BITS);
    intN next_x = (x + 1) & LAST;
    intN next_y = (y + 1) & LAST;
    floatN u = to_floatN(as_intN(east) & (ONE - 1)) * (1.0f / ONE);
    floatN v = to_floatN(as_intN(south) & (ONE - 1)) * (1.0f / ONE);
    floatN north_edge = mixN(corner_slope(seed, x, y, u, v),
                             corner_slope(seed, next_x, y, u - 1.0f, v), smoothN(u));
    floatN south_edge = mixN(corner_slope(seed, x, next_y, u, v - 1.0f),
                             corner_slope(seed, next_x, next_y, u - 1.0f, v - 1.0f), smoothN(u));
    return 1.7f * mixN(north_edge, south_edge, smoothN(v));
}
