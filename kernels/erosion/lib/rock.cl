// What the stages of `erode` share.
#include "hydrology/lib/cells.cl"
#include "lib/hash.cl"

// A void counts as 0.
INLINE floatN unit(floatN value)
{
    return minN(positive(value), 1.0f);
}

INLINE floatN strength_of(floatN strength)
{
    return minN(positive(strength), 4.0f);
}

// Young erosion only cuts into the input. Mature erosion has made every slope anew.
INLINE floatN maturity_of(floatN strength)
{
    return smoothN((unit(strength) - 0.25f) / 0.75f);
}

// How much sediment there is, 1 being usual.
INLINE floatN supply_of(floatN deposition, floatN strength)
{
    return 2.0f * unit(deposition) * unit(strength);
}

// How much faster than ordinary rock, of hardness 0.5, it wears.
INLINE floatN softness_of(floatN hardness)
{
    return exp2N(fma(unit(hardness), (floatN)-4.0f, (floatN)2.0f));
}

// Of a neighbourhood; 0 beside a void.
INLINE floatN slope_of(const floatN *h, float2 spacing)
{
    return positive(hypotN((h[5] - h[3]) / (2 * spacing.x), (h[7] - h[1]) / (2 * spacing.y)));
}

INLINE floatN corner_slope(uint seed, intN x, intN y, floatN east, floatN south)
{
    intN bits = as_intN(hash_cell(seed, x, y));
    return (to_floatN(bits >> 16) * east + to_floatN((bits & 0xffff) - 0x8000) * south) * 0x1p-15f;
}

// Gradient noise from about -1 to 1, with a wavelength in cells, turned off the grid's axes.
INLINE floatN rock_noise(uint seed, int column, int row, float wavelength)
{
    floatN east = to_floatN(column + LANE_INDEX) / wavelength;
    floatN south = (float)row / wavelength;
    floatN u = 0.891f * east + 0.454f * south;
    floatN v = 0.891f * south - 0.454f * east;
    intN x = to_intN(floorN(u));
    intN y = to_intN(floorN(v));
    u -= floorN(u);
    v -= floorN(v);
    floatN north_edge =
        mixN(corner_slope(seed, x, y, u, v), corner_slope(seed, x + 1, y, u - 1.0f, v), smoothN(u));
    floatN south_edge = mixN(corner_slope(seed, x, y + 1, u, v - 1.0f),
                             corner_slope(seed, x + 1, y + 1, u - 1.0f, v - 1.0f), smoothN(u));
    return 1.7f * mixN(north_edge, south_edge, smoothN(v));
}

// How far a cell sinks when `top` is cut down to `bed`. It follows its neighbours a share of the
// way, which is `along` for those on the axes and `across` for the diagonals.
INLINE floatN bank_cut(const floatN *top, const floatN *bed, float along, float across)
{
    floatN cut = top[CENTRE] - bed[CENTRE];
    EACH_NEIGHBOUR (k) {
        floatN follows = (minN(top[k], top[CENTRE]) - bed[k]) * (k % 2 ? along : across);
        cut = ((follows > cut) & (follows > 0.0f)) ? follows : cut;
    }
    return cut;
}

// The sea stays at its level and the land above it, so the coast stays where it was.
INLINE floatN keep_coast(floatN height, floatN ground, float sea)
{
    floatN lowest = sea > -INFINITY ? sea + 0.02f * (ground - sea) : (floatN)sea;
    return ground > sea ? maxN(height, lowest) : ground;
}
