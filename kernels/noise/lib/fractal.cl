#include "noise/lib/basis.cl"

INLINE floatN fractal_noise(longN x, longN y, OCTAVES, int basis, int fractal)
{
    x = wrapped(x, wrap_x);
    y = wrapped(y, wrap_y);
    floatN sum = 0.0f;
    floatN damping = 1.0f;
    octave level = first_octave(PASS_OCTAVES);
    for (int count = 0; count < octave_count; count++, level = next_octave(level, spectrum)) {
        axis across = axis_of(FREQUENCY(level), OFFSET_X(level), wrap_x);
        float rows_a_metre = basis == SIMPLEX ? FREQUENCY(level) * 0.577350269f : FREQUENCY(level);
        axis up = axis_of(rows_a_metre, OFFSET_Y(level), wrap_y);
        floatN noise = basis == SIMPLEX ? simplex_noise(across, up, x, y, seed)
                                        : square_noise(across, up, x, y, seed, basis);
        sum = add_octave(sum, &damping, noise, WEIGHT(level), fractal);
    }
    return sum;
}
