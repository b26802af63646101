#include "noise/lib/rows.cl"

kernel void simplex_rows(GRID, POSITIONS, OUTPUT(result), FIELD(amplitude), OCTAVES, int basis,
                         int fractal, FIELD(terms))
{
    fill_strip(grid, PASS_POSITIONS, PASS(result), PASS(amplitude), PASS_OCTAVES, SIMPLEX, fractal,
               PASS(terms));
}
