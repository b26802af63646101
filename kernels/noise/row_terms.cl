#include "noise/lib/row_terms.cl"

// Hash terms are stored as their bits.
#define PUT(plane, value) store_samples(as_floatN(value), ROW_TERMS(plane, count, column))

kernel void row_terms(GRID, POSITIONS, OUTPUT(terms), OCTAVES, int basis)
{
    EACH_VECTOR;
    longN y = window.y - to_longN(LANE_INDEX + column) * window.w;
    run_place first;
    EACH_OCTAVE
    {
        if (doublings == 0) {
            first = run_place_of(y, northward_frequency(level, basis));
        }
        octave_place up = octave_place_of(first, doublings, OFFSET_Y(level));
        PUT(ROW_FRACTION, up.fraction);
        if (basis != SIMPLEX) {
            PUT(ROW_TERM, cell_term(up.cell, 0, CELL_ROW) + seed);
            PUT(ROW_FADE, fade(up.fraction));
            continue;
        }
        simplex_row heights = simplex_row_at(simplex_height(up.fraction));
        PUT(ROW_TERM, simplex_row_term(up.cell, up.fraction, seed));
        PUT(ROW_NEXT_TERM, simplex_row_term(up.cell, up.fraction, seed + CELL_ROW));
        PUT(ROW_LEAN_TERM, cell_term(up.cell, 0, CELL_COLUMN));
        PUT(ROW_SOUTH, heights.south);
        PUT(ROW_NORTH, heights.north);
        PUT(ROW_SOUTH_ROOM, heights.south_room);
        PUT(ROW_NORTH_ROOM, heights.north_room);
    }
}
