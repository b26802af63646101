// Noise that wraps. It divides integers, so it is kept out of the faster programs.
#include "noise/lib/fractal.cl"

kernel void periodic_noise(GRID, POSITIONS, OUTPUT(result), FIELD(amplitude), OCTAVES, int basis,
                           int fractal)
{
    EACH_VECTOR;
    floatN sum = fractal_noise(POSITION_X, POSITION_Y, PASS_OCTAVES, basis, fractal);
    STORE(result, sum * LOAD(amplitude));
}
