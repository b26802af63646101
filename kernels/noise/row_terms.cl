#include "noise/lib/row_terms.cl"

// Cells are stored as their bits.
#define PUT(plane, value) store_samples(as_floatN(value), ROW_TERMS(plane, count, column))

kernel void row_terms(GRID, POSITIONS, OUTPUT(terms), OCTAVES, int basis)
{
    EACH_VECTOR;
    longN y = window.y - to_longN(LANE_INDEX + column) * window.w;
    run_place first;
    EACH_OCTAVE
    {
        if (doublings == 0) {
            first = run_place_of(halves_of(y), northward_frequency(level, basis));
        }
        lattice_place up = octave_place_of(first, doublings, OFFSET_Y(level));
        if (basis == SIMPLEX) {
            up = simplex_place(up);
            PUT(ROW_SOUTH_ROOM, simplex_room(up.fraction));
            PUT(ROW_NORTH_ROOM, simplex_room(up.fraction - 1.0f));
        } else {
            PUT(ROW_FADE, fade(up.fraction));
        }
        PUT(ROW_CELL, up.cell);
        PUT(ROW_FRACTION, up.fraction);
    }
}
