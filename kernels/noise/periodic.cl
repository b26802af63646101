// Noise that wraps: each octave has a whole number of cells in the period.
#include "lib/wrapping.cl"
#include "noise/lib/basis.cl"

// Each `wrap` is a period; the shift that leaves it 31 bits; and 2^62 over that.
#define PERIOD(along) ((int)(along).w)

INLINE axis periodic_axis(float frequency, ulong offset, long4 wrap)
{
    float cells = (float)(int)(wrap.x >> wrap.y) * as_float((int)(95 + wrap.y) << 23) * frequency;
    ulong period = cells < 1.0f ? 1 : cells < 0x1p21f ? (int)(cells + 0.5f) : 1 << 21;
    return (axis)(0UL, period << 8, offset & 0xffffffffffUL, period);
}

// A coordinate as a 32-bit fraction of the period.
INLINE longN share_of_period(longN coordinate, long4 wrap)
{
    return ((within_period(coordinate, wrap.x) >> wrap.y) * wrap.z) >> 30;
}

// The hash term of a cell that is from two periods before the origin to four after it.
INLINE uintN wrapped_term(intN cell, int period, uint multiplier)
{
    cell = cell < 0 ? cell + 2 * period : cell;
    cell = cell >= 2 * period ? cell - 2 * period : cell;
    return as_uintN(cell >= period ? cell - period : cell) * multiplier;
}

INLINE floatN periodic_square(axis across, axis up, longN x, longN y, uint seed, int basis)
{
    ulongN u = place_on(across, x);
    ulongN v = place_on(up, y);
    uintN west = wrapped_term(cell_of(u), PERIOD(across), CELL_COLUMN);
    uintN east = wrapped_term(cell_of(u) + 1, PERIOD(across), CELL_COLUMN);
    lattice_side south = side_of(west, east, wrapped_term(cell_of(v), PERIOD(up), CELL_ROW), seed);
    lattice_side north = side_of(west, east, wrapped_term(cell_of(v) + 1, PERIOD(up), CELL_ROW), seed);
    floatN faded = fade(fraction_of(u));
    return between_edges(edge_at(south, fraction_of(u), faded, basis),
                         edge_at(north, fraction_of(u), faded, basis), fraction_of(v), fade(fraction_of(v)));
}

// Each row of corners is half a cell further west, so a period is found in half cells.
INLINE uintN periodic_corner(intN u, intN v, axis across, axis pairs, uint seed)
{
    return corner_hash(wrapped_term(2 * u - v, 2 * PERIOD(across), CELL_COLUMN),
                       wrapped_term(v, 2 * PERIOD(pairs), CELL_ROW), seed);
}

INLINE floatN periodic_simplex(axis across, axis pairs, longN x, longN y, uint seed)
{
    ulongN lean = place_on(pairs, y);
    ulongN leaning = place_on(across, x) + lean;
    intN u = cell_of(leaning);
    intN v = cell_of(lean + lean);
    floatN height = fraction_of(lean + lean);
    intN east = fraction_of(leaning) > height ? (intN)1 : (intN)0;
    return simplex_noise(periodic_corner(u, v, across, pairs, seed),
                         periodic_corner(u + east, v + 1 - east, across, pairs, seed),
                         periodic_corner(u + 1, v + 1, across, pairs, seed), fraction_of(leaning),
                         simplex_row_at(height));
}

kernel void periodic(GRID, POSITIONS, OUTPUT(result), FIELD(amplitude), OCTAVES, int basis,
                           int fractal, long4 wrap_x, long4 wrap_y)
{
    EACH_VECTOR;
    longN x = share_of_period(POSITION_X, wrap_x);
    longN y = share_of_period(POSITION_Y, wrap_y);
    floatN sum = 0.0f;
    floatN damping = 1.0f;
    octave level = first_octave(PASS_OCTAVES);
    for (int count = 0; count < octave_count; count++, level = next_octave(level, spectrum)) {
        axis across = periodic_axis(FREQUENCY(level), OFFSET_X(level), wrap_x);
        axis up = periodic_axis(northward_frequency(level, basis), OFFSET_Y(level), wrap_y);
        floatN noise = basis == SIMPLEX ? periodic_simplex(across, up, x, y, seed)
                                        : periodic_square(across, up, x, y, seed, basis);
        sum = add_octave(sum, &damping, noise, WEIGHT(level), basis, fractal);
    }
    STORE(result, sum * LOAD(amplitude));
}
