// Noise on a window, by strips. The bits equal those at any other positions.
#include "noise/lib/runs.cl"
#include "noise/lib/strip.cl"

// Rows in the same cell share its sides.
INLINE void add_squares(floatN *sums, floatN *dampings, octave_place across, const run_place *ups,
                        int doublings, octave level, uint seed, int basis, int fractal)
{
    uint rows[STRIP];
    float fractions[STRIP];
    float fades[STRIP];
    OVER_STRIP_BY_LANES
    {
        octave_place up = octave_place_of(ups[i / LANES], doublings, OFFSET_Y(level));
        store_lanes(as_uintN(up.cell), rows + i);
        store_lanes(up.fraction, fractions + i);
        store_lanes(fade(up.fraction), fades + i);
    }
    uintN west = cell_term(across.cell, 0, CELL_COLUMN);
#define EDGE_OF_ROW(index)                                                                         \
    edge_at(side_of(west, west + CELL_COLUMN, (uintN)((index)*CELL_ROW + seed), 0),                \
            across.fraction, fade(across.fraction), basis)
    uint current = rows[0] + 1;
    lattice_edge south = EDGE_OF_ROW(current);
    lattice_edge north = south;
    OVER_STRIP
    {
        if (rows[i] != current) {
            north = south;
            if (rows[i] + 1 != current) {
                north = EDGE_OF_ROW(rows[i] + 1);
            }
            current = rows[i];
            south = EDGE_OF_ROW(current);
        }
        floatN noise = between_edges(south, north, fractions[i], fades[i]);
        sums[i] = add_octave(sums[i], dampings + i, noise, WEIGHT(level), basis, fractal);
    }
}

INLINE void add_triangles(floatN *sums, floatN *dampings, octave_place across, const run_place *ups,
                          int doublings, octave level, uint seed, int fractal)
{
    uint terms[3][STRIP];
    float leans[STRIP];
    float heights[4][STRIP];
    OVER_STRIP_BY_LANES
    {
        octave_place up = octave_place_of(ups[i / LANES], doublings, OFFSET_Y(level));
        uintN row_term = simplex_row_term(up.cell, up.fraction, seed);
        simplex_row row = simplex_row_at(simplex_height(up.fraction));
        store_lanes(cell_term(up.cell, 0, CELL_COLUMN), terms[0] + i);
        store_lanes(row_term, terms[1] + i);
        store_lanes(row_term + CELL_ROW, terms[2] + i);
        store_lanes(up.fraction, leans + i);
        store_lanes(row.south, heights[0] + i);
        store_lanes(row.north, heights[1] + i);
        store_lanes(row.south_room, heights[2] + i);
        store_lanes(row.north_room, heights[3] + i);
    }
    uintN column_term = cell_term(across.cell, 0, CELL_COLUMN);
    OVER_STRIP
    {
        simplex_row row = {(floatN)heights[0][i], (floatN)heights[1][i], (floatN)heights[2][i],
                           (floatN)heights[3][i]};
        floatN noise = endless_simplex(column_term + terms[0][i], terms[1][i], terms[2][i],
                                       across.fraction + leans[i], row);
        sums[i] = add_octave(sums[i], dampings + i, noise, WEIGHT(level), SIMPLEX, fractal);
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
    run_place first;
    run_place ups[STRIP / LANES];
    EACH_OCTAVE
    {
        if (doublings == 0) {
            first = run_place_of(STRIP_X, FREQUENCY(level));
            OVER_STRIP_BY_LANES
            {
                ups[i / LANES] = run_place_of(STRIP_Y, northward_frequency(level, basis));
            }
        }
        octave_place across = octave_place_of(first, doublings, OFFSET_X(level));
        if (basis == SIMPLEX) {
            add_triangles(sums, dampings, across, ups, doublings, level, seed, fractal);
        } else {
            add_squares(sums, dampings, across, ups, doublings, level, seed, basis, fractal);
        }
    }
    store_strip(grid, PASS(result), PASS(amplitude), column, row, sums);
}
