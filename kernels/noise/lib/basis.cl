// The noise functions and fractals. Each basis, times its basis_scale(), stays within about -1..1.
#include "noise/lib/octaves.cl"

enum { PERLIN, SIMPLEX, VALUE };
enum { FBM, RIDGED, BILLOW, PINGPONG };

INLINE float basis_scale(int basis)
{
    return 0x1p-31f * (basis == PERLIN ? 1.6f : basis == SIMPLEX ? 10.5f : 0.7f);
}

// Simplex noise counts pairs of rows, after which its triangles line up again.
INLINE float northward_frequency(octave level, int basis)
{
    return basis == SIMPLEX ? FREQUENCY(level) * 0.577350269f : FREQUENCY(level);
}

INLINE floatN fade(floatN t)
{
    return t * t * t * horner(horner(6.0f, t, -15.0f), t, 10.0f);
}

// The random numbers at the ends of a square cell's southern or northern side.
typedef struct {
    floatN west, east, west_slope, slope_change;
} lattice_side;

// Noise along such a side, and its slope northwards, at the sample's column.
typedef struct {
    floatN value, slope;
} lattice_edge;

INLINE lattice_side side_of(uintN west_term, uintN east_term, uintN row_term, uint seed)
{
    uintN west = corner_hash(west_term, row_term, seed);
    uintN east = corner_hash(east_term, row_term, seed);
    lattice_side side = {first_random(west), first_random(east), second_random(west),
                         second_random(east) - second_random(west)};
    return side;
}

INLINE lattice_edge edge_at(lattice_side side, floatN fraction, floatN faded, int basis)
{
    floatN west = basis == PERLIN ? side.west * fraction : side.west;
    floatN change = basis == PERLIN ? fma(side.east, fraction - 1.0f, -west) : side.east - west;
    lattice_edge edge = {fma(faded, change, west),
                         basis == PERLIN ? fma(faded, side.slope_change, side.west_slope)
                                         : (floatN)0.0f};
    return edge;
}

INLINE floatN between_edges(lattice_edge south, lattice_edge north, floatN fraction, floatN faded)
{
    floatN low = fma(south.slope, fraction, south.value);
    floatN high = fma(north.slope, fraction, north.value - north.slope);
    return fma(faded, high - low, low);
}

// What is left of a corner's squared radius `dy` rows of triangles away. They are sqrt(3) / 2 high.
INLINE floatN simplex_room(floatN dy)
{
    return fma(dy * dy, (floatN)-0.75f, (floatN)0.75f);
}

INLINE floatN simplex_corner(uintN bits, floatN dx, floatN dy, floatN room, floatN sum)
{
    floatN falloff = fma(-dx, dx, room);
    falloff = falloff > 0.0f ? falloff : (floatN)0.0f;
    falloff *= falloff;
    return fma(falloff * falloff, fma(first_random(bits), dx, second_random(bits) * dy), sum);
}

// A sample's height over the southern and northern rows of corners, and simplex_room() of each.
typedef struct {
    floatN south, north, south_room, north_room;
} simplex_row;

INLINE simplex_row simplex_row_at(floatN dy)
{
    simplex_row row = {dy, dy - 1.0f, simplex_room(dy), simplex_room(dy - 1.0f)};
    return row;
}

// In a cell that leans west, `u` of the way across. The middle corner is its south-eastern one if
// u > row.south, and else the north-western.
INLINE floatN simplex_noise(uintN first, uintN middle, uintN last, floatN u, simplex_row row)
{
    intN is_lower = u > row.south;
    floatN dx = fma(row.south, (floatN)-0.5f, u);
    floatN sum = simplex_corner(first, dx, row.south, row.south_room, 0.0f);
    sum = simplex_corner(middle, is_lower ? dx - 1.0f : dx + 0.5f, is_lower ? row.south : row.north,
                         is_lower ? row.south_room : row.north_room, sum);
    return simplex_corner(last, dx - 0.5f, row.north, row.north_room, sum);
}

// With no period. `u` may be up to 2, and `row_term` holds the seed.
INLINE floatN endless_simplex(uintN column_term, uintN row_term, uintN next_row_term, floatN u,
                              simplex_row row)
{
    uintN west = u >= 1.0f ? column_term + CELL_COLUMN : column_term;
    uintN east = west + CELL_COLUMN;
    u = u >= 1.0f ? u - 1.0f : u;
    uintN middle = u > row.south ? east ^ row_term : west ^ next_row_term;
    return simplex_noise(corner_hash(west, row_term, 0), corner_hash(middle, 0, 0),
                         corner_hash(east, next_row_term, 0), u, row);
}

// The row of triangles, and the height in it, from a place among pairs of rows.
INLINE uintN simplex_row_term(intN pair, floatN fraction, uint seed)
{
    return cell_term(fraction >= 0.5f ? 2 * pair + 1 : 2 * pair, 0, CELL_ROW) + seed;
}

INLINE floatN simplex_height(floatN fraction)
{
    return 2.0f * (fraction >= 0.5f ? fraction - 0.5f : fraction);
}

// Adds an octave. Ridges damp the next octave in their valleys by `*damping`, which starts at 1.
INLINE floatN add_octave(floatN sum, floatN *damping, floatN noise, float weight, int basis,
                         int fractal)
{
    float scale = basis_scale(basis);
    if (fractal == FBM) {
        return fma(noise, (floatN)(weight * scale), sum);
    }
    if (fractal == RIDGED) {
        floatN ridge = fma(absN(noise), (floatN)(-1.2f * scale), (floatN)1.0f);
        ridge = ridge > 0.0f ? ridge : (floatN)0.0f;
        noise = ridge * ridge * *damping;
        *damping = 1.6f * noise < 1.0f ? 1.6f * noise : (floatN)1.0f;
    } else if (fractal == BILLOW) {
        noise = absN(noise) * (1.6f * scale);
        noise = noise < 1.0f ? noise : (floatN)1.0f;
    } else {
        noise *= scale;
        noise = 2.0f * absN(noise - nearest_small(noise + 0.25f) + 0.25f);
    }
    return fma(noise, (floatN)weight, sum);
}
