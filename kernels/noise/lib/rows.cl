// Noise on a window, by strips. The bits equal those at any other positions.
#include "noise/lib/row_terms.cl"
#include "noise/lib/strip.cl"

// A strip starts at a multiple of 16 floats, which lets a GPU load four rows' terms at once.
#define TERM(plane)                                                                                \
    (LANES == 1 ? of_strip((global const float4 *)ROW_TERMS(plane, line, row), i)                  \
                : ROW_TERMS(plane, line, row)[i])

INLINE float of_strip(global const float4 *fours, int i)
{
    float4 four = fours[i / 4];
    return i % 4 == 0 ? four.x : i % 4 == 1 ? four.y : i % 4 == 2 ? four.z : four.w;
}

INLINE lattice_edge edge_of_row(octave_place across, uint row_term, int basis)
{
    uintN west = cell_term(across.cell, 0, CELL_COLUMN);
    return edge_at(side_of(west, west + CELL_COLUMN, (uintN)row_term, 0), across.fraction,
                   fade(across.fraction), basis);
}

// Rows in the same cell share its sides.
INLINE void add_squares(floatN *sums, floatN *dampings, octave_place across, FIELD(terms), int line,
                        int row, float weight, int basis, int fractal)
{
    uint current = as_uint(*ROW_TERMS(ROW_TERM, line, row)) + CELL_ROW;
    lattice_edge south = edge_of_row(across, current, basis);
    lattice_edge north = south;
    OVER_STRIP
    {
        uint row_term = as_uint(TERM(ROW_TERM));
        if (row_term != current) {
            north = south;
            if (row_term + CELL_ROW != current) {
                north = edge_of_row(across, row_term + CELL_ROW, basis);
            }
            current = row_term;
            south = edge_of_row(across, current, basis);
        }
        floatN noise = between_edges(south, north, TERM(ROW_FRACTION), TERM(ROW_FADE));
        sums[i] = add_octave(sums[i], dampings + i, noise, weight, basis, fractal);
    }
}

INLINE void add_triangles(floatN *sums, floatN *dampings, octave_place across, FIELD(terms),
                          int line, int row, float weight, int fractal)
{
    uintN column_term = cell_term(across.cell, 0, CELL_COLUMN);
    OVER_STRIP
    {
        simplex_row heights = {(floatN)TERM(ROW_SOUTH), (floatN)TERM(ROW_NORTH),
                               (floatN)TERM(ROW_SOUTH_ROOM), (floatN)TERM(ROW_NORTH_ROOM)};
        floatN noise = endless_simplex(column_term + as_uint(TERM(ROW_LEAN_TERM)),
                                       as_uint(TERM(ROW_TERM)), as_uint(TERM(ROW_NEXT_TERM)),
                                       across.fraction + TERM(ROW_FRACTION), heights);
        sums[i] = add_octave(sums[i], dampings + i, noise, weight, SIMPLEX, fractal);
    }
}

INLINE void fill_strip(GRID, POSITIONS, OUTPUT(result), FIELD(amplitude), OCTAVES, int basis,
                       int fractal, FIELD(terms))
{
    EACH_BLOCK(LANES, STRIP);
    floatN sums[STRIP];
    floatN dampings[STRIP];
    OVER_STRIP
    {
        sums[i] = 0.0f;
        dampings[i] = 1.0f;
    }
    run_place first;
    EACH_OCTAVE
    {
        if (doublings == 0) {
            first = run_place_of(STRIP_X, FREQUENCY(level));
        }
        octave_place across = octave_place_of(first, doublings, OFFSET_X(level));
        if (basis == SIMPLEX) {
            add_triangles(sums, dampings, across, PASS(terms), count, row, WEIGHT(level), fractal);
        } else {
            add_squares(sums, dampings, across, PASS(terms), count, row, WEIGHT(level), basis,
                        fractal);
        }
    }
    store_strip(grid, PASS(result), PASS(amplitude), column, row, sums);
}
