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
            x = run_place_of(halves_x(PASS_POSITIONS, column, row), FREQUENCY(level));
            y = run_place_of(halves_y(PASS_POSITIONS, column, row),
                             northward_frequency(level, SIMPLEX));
        }
        lattice_place across = octave_place_of(x, doublings, OFFSET_X(level));
        lattice_place up = simplex_place(octave_place_of(y, doublings, OFFSET_Y(level)));
        floatN noise = between_corners(endless_corners(across, up.cell, seed),
                                       endless_corners(across, up.cell + 1, seed), up.fraction,
                                       simplex_room(up.fraction), simplex_room(up.fraction - 1.0f));
        sum = add_octave(sum, &damping, noise, WEIGHT(level), SIMPLEX, fractal);
    }
    STORE(result, sum * LOAD(amplitude));
}
