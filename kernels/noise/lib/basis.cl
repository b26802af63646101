// The noise functions and fractals. Each basis stays within about -1..1.
#include "noise/lib/octaves.cl"

enum { PERLIN, SIMPLEX, VALUE };
enum { FBM, RIDGED, BILLOW, PINGPONG };

INLINE floatN fade(floatN t)
{
    return t * t * t * horner(horner(6.0f, t, -15.0f), t, 10.0f);
}

// What a sample's column contributes on a square lattice.
typedef struct {
    uintN west, east;
    // Weights of the two corners' random numbers: for a slope along x, and for a value or a slope
    // along y.
    floatN west_ramp, east_ramp, west_share, east_share;
} column_terms;

// Noise along one row of the lattice, at the sample's column.
typedef struct {
    floatN value, slope;
} lattice_edge;

INLINE column_terms column_terms_of(axis across, longN x, int basis)
{
    ulongN place = place_on(across, x);
    floatN fraction = fraction_of(place);
    float scale = basis == PERLIN ? 0x1p-31f * 1.6f : 0x1p-31f * 0.7f;
    column_terms terms;
    terms.west = cell_term(cell_of(place), 0, PERIOD(across), CELL_COLUMN);
    terms.east = cell_term(cell_of(place), 1, PERIOD(across), CELL_COLUMN);
    terms.east_share = fade(fraction) * scale;
    terms.west_share = scale - terms.east_share;
    terms.west_ramp = basis == PERLIN ? terms.west_share * fraction : terms.west_share;
    terms.east_ramp = basis == PERLIN ? terms.east_share * (fraction - 1.0f) : terms.east_share;
    return terms;
}

INLINE lattice_edge edge_at(const column_terms *terms, uintN row_term, uint seed, int basis)
{
    uintN west = corner_hash(terms->west, row_term, seed);
    uintN east = corner_hash(terms->east, row_term, seed);
    lattice_edge edge;
    edge.value = fma(first_random(west), terms->west_ramp, first_random(east) * terms->east_ramp);
    edge.slope = basis == PERLIN ? fma(second_random(west), terms->west_share,
                                       second_random(east) * terms->east_share)
                                 : (floatN)0.0f;
    return edge;
}

INLINE floatN between_edges(lattice_edge south, lattice_edge north, floatN fraction, floatN faded)
{
    floatN low = fma(south.slope, fraction, south.value);
    floatN high = fma(north.slope, fraction, north.value - north.slope);
    return fma(faded, high - low, low);
}

INLINE floatN square_noise(axis across, axis up, longN x, longN y, uint seed, int basis)
{
    column_terms terms = column_terms_of(across, x, basis);
    ulongN place = place_on(up, y);
    floatN fraction = fraction_of(place);
    return between_edges(
        edge_at(&terms, cell_term(cell_of(place), 0, PERIOD(up), CELL_ROW), seed, basis),
        edge_at(&terms, cell_term(cell_of(place), 1, PERIOD(up), CELL_ROW), seed, basis), fraction,
        fade(fraction));
}

// `dy` is in rows of triangles, which are sqrt(3) / 2 high.
INLINE floatN simplex_corner(uintN bits, floatN dx, floatN dy, floatN sum)
{
    floatN falloff = fma(-dx, dx, fma(dy * dy, (floatN)-0.75f, (floatN)0.75f));
    falloff = falloff > 0.0f ? falloff * falloff : (floatN)0.0f;
    return fma(falloff * falloff, fma(first_random(bits), dx, second_random(bits) * dy), sum);
}

// Each row of corners is half a cell further west, so a period is found in half cells.
INLINE uintN periodic_corner(intN u, intN v, axis across, axis pairs, uint seed)
{
    return corner_hash(
        cell_term(2 * u - v + 2 * v * PERIOD(across), 0, 2 * PERIOD(across), CELL_COLUMN),
        cell_term(v, 0, 2 * PERIOD(pairs), CELL_ROW), seed);
}

// `pairs` counts pairs of rows, after which the triangles line up again.
INLINE floatN simplex_noise(axis across, axis pairs, longN x, longN y, uint seed)
{
    ulongN lean = place_on(pairs, y);
    ulongN u = place_on(across, x) + lean;
    ulongN v = lean + lean;
    floatN dy = fraction_of(v);
    floatN dx = fma(dy, (floatN)-0.5f, fraction_of(u));
    intN is_lower = fraction_of(u) > dy;
    uintN column = cell_term(cell_of(u), 0, 0, CELL_COLUMN);
    uintN row = cell_term(cell_of(v), 0, 0, CELL_ROW);
    uintN first = corner_hash(column, row, seed);
    uintN middle = corner_hash(is_lower ? column + CELL_COLUMN : column,
                               is_lower ? row : row + CELL_ROW, seed);
    uintN last = corner_hash(column + CELL_COLUMN, row + CELL_ROW, seed);
    if (PERIOD(across)) {
        intN east = is_lower ? (intN)1 : (intN)0;
        first = periodic_corner(cell_of(u), cell_of(v), across, pairs, seed);
        middle = periodic_corner(cell_of(u) + east, cell_of(v) + 1 - east, across, pairs, seed);
        last = periodic_corner(cell_of(u) + 1, cell_of(v) + 1, across, pairs, seed);
    }
    floatN sum = simplex_corner(first, dx, dy, 0.0f);
    sum = simplex_corner(middle, is_lower ? dx - 1.0f : dx + 0.5f, is_lower ? dy : dy - 1.0f, sum);
    return simplex_corner(last, dx - 0.5f, dy - 1.0f, sum) * (0x1p-31f * 10.5f);
}

// Adds an octave. Ridges damp the next octave in their valleys by `*damping`, which starts at 1.
INLINE floatN add_octave(floatN sum, floatN *damping, floatN noise, float weight, int fractal)
{
    if (fractal == RIDGED) {
        floatN ridge = fma(absN(noise), (floatN)-1.2f, (floatN)1.0f);
        noise = (ridge > 0.0f ? ridge * ridge : (floatN)0.0f) * *damping;
        *damping = noise < 0.625f ? 1.6f * noise : (floatN)1.0f;
    } else if (fractal == BILLOW) {
        noise = absN(noise) < 0.625f ? 1.6f * absN(noise) : (floatN)1.0f;
    } else if (fractal == PINGPONG) {
        noise = 2.0f * absN(noise - nearest_small(noise + 0.25f) + 0.25f);
    }
    return fma(noise, (floatN)weight, sum);
}
