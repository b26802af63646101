#include "noise/lib/runs.cl"

kernel void simplex_anywhere(GRID, POSITIONS, OUTPUT(result), FIELD(amplitude), OCTAVES, int basis,
                             int fractal)
{
    EACH_VECTOR;
    floatN sum = 0.0f;
    floatN damping = 1.0f;
    run_place x;
    run_place y;
    EACH_OCTAVE
    {
        if (doublings == 0) {
            x = run_place_of(POSITION_X, FREQUENCY(level));
            y = run_place_of(POSITION_Y, northward_frequency(level, SIMPLEX));
        }
        octave_place across = octave_place_of(x, doublings, OFFSET_X(level));
        octave_place up = octave_place_of(y, doublings, OFFSET_Y(level));
        uintN row_term = simplex_row_term(up.cell, up.fraction, seed);
        floatN noise = endless_simplex(cell_term(across.cell + up.cell, 0, CELL_COLUMN), row_term,
                                       row_term + CELL_ROW, across.fraction + up.fraction,
                                       simplex_row_at(simplex_height(up.fraction)));
        sum = add_octave(sum, &damping, noise, WEIGHT(level), SIMPLEX, fractal);
    }
    STORE(result, sum * LOAD(amplitude));
}
