// Noise with no period, at any positions.
#include "noise/lib/fractal.cl"

kernel void square_anywhere(GRID, POSITIONS, OUTPUT(result), FIELD(amplitude), OCTAVES, int basis,
                            int fractal)
{
    EACH_VECTOR;
    floatN sum = fractal_noise(POSITION_X, POSITION_Y, octave_count, spectrum, seed, (long4)0,
                               (long4)0, basis == PERLIN ? PERLIN : VALUE, fractal);
    STORE(result, sum * LOAD(amplitude));
}

kernel void simplex_anywhere(GRID, POSITIONS, OUTPUT(result), FIELD(amplitude), OCTAVES, int basis,
                             int fractal)
{
    EACH_VECTOR;
    floatN sum = fractal_noise(POSITION_X, POSITION_Y, octave_count, spectrum, seed, (long4)0,
                               (long4)0, SIMPLEX, fractal);
    STORE(result, sum * LOAD(amplitude));
}
