// Perlin and value noise on a window. A work-item takes a strip of rows, which share their column's
// terms and, within a cell, the lattice's gradients. The bits equal those of noise/anywhere.
#include "noise/lib/basis.cl"

// As STRIP_ROWS in noise.c.
#define STRIP 16

// A GPU needs the strip in registers; on a CPU unrolling only slows the compiler.
#if LANES == 1
#define OVER_STRIP _Pragma("unroll") for (int i = 0; i < STRIP; i++)
#else
#define OVER_STRIP _Pragma("nounroll") for (int i = 0; i < STRIP; i++)
#endif

INLINE void add_strip(floatN *sums, floatN *dampings, longN x, long top, long step, octave level,
                      uint seed, int basis, int fractal)
{
    axis up = axis_of(FREQUENCY(level), OFFSET_Y(level), (long4)0);
    uint rows[STRIP];
    float fractions[STRIP];
    float fades[STRIP];
#pragma unroll
    for (int i = 0; i < STRIP; i += LANES) {
        ulongN place = place_on(up, top - to_longN(LANE_INDEX + i) * step);
        store_lanes(cell_term(cell_of(place), 0, 0, CELL_ROW), rows + i);
        store_lanes(fraction_of(place), fractions + i);
        store_lanes(fade(fraction_of(place)), fades + i);
    }
    column_terms terms =
        column_terms_of(axis_of(FREQUENCY(level), OFFSET_X(level), (long4)0), x, basis);
    uint current = rows[0] + CELL_ROW;
    lattice_edge south = edge_at(&terms, (uintN)current, seed, basis);
    lattice_edge north = south;
    OVER_STRIP
    {
        if (rows[i] != current) {
            north = south;
            if (rows[i] + CELL_ROW != current) {
                north = edge_at(&terms, (uintN)(rows[i] + CELL_ROW), seed, basis);
            }
            current = rows[i];
            south = edge_at(&terms, (uintN)current, seed, basis);
        }
        floatN noise = between_edges(south, north, fractions[i], fades[i]);
        sums[i] = add_octave(sums[i], dampings + i, noise, WEIGHT(level), fractal);
    }
}

INLINE void fill_strip(GRID, POSITIONS, OUTPUT(result), FIELD(amplitude), OCTAVES, int basis,
                       int fractal)
{
    EACH_BLOCK(LANES, STRIP);
    floatN sums[STRIP];
    floatN dampings[STRIP];
    OVER_STRIP
    {
        sums[i] = 0.0f;
        dampings[i] = 1.0f;
    }
    longN x = (window.x + column * window.z) + to_longN(LANE_INDEX) * window.z;
    octave level = first_octave(PASS_OCTAVES);
    for (int count = 0; count < octave_count; count++, level = next_octave(level, spectrum)) {
        add_strip(sums, dampings, x, window.y - row * window.w, window.w, level, seed, basis,
                  fractal);
    }
    OVER_STRIP
    {
        if (row + i < ROWS) {
            STORE_AT(result, column, row + i, sums[i] * LOAD_AT(amplitude, column, row + i));
        }
    }
}

kernel void perlin_fbm_rows(GRID, POSITIONS, OUTPUT(result), FIELD(amplitude), OCTAVES, int basis,
                            int fractal)
{
    fill_strip(grid, PASS_POSITIONS, PASS(result), PASS(amplitude), PASS_OCTAVES, PERLIN, FBM);
}

kernel void noise_rows(GRID, POSITIONS, OUTPUT(result), FIELD(amplitude), OCTAVES, int basis,
                       int fractal)
{
    fill_strip(grid, PASS_POSITIONS, PASS(result), PASS(amplitude), PASS_OCTAVES, basis, fractal);
}
