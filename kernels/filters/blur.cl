#include "lib/grid.cl"
#include "lib/maths.cl"

// A strength of -1 gives the average.
kernel void sharpen(GRID, OUTPUT(result), FIELD(input), FIELD(average), FIELD(mask),
                    FIELD(strength))
{
    EACH_VECTOR;
    floatN value = LOAD(input);
    floatN amount = LOAD(strength) * clampN(LOAD(mask), 0.0f, 1.0f);
    STORE(result, mixN(value, LOAD(average), -amount));
}

kernel void smooth_fill(GRID, OUTPUT(result), FIELD(input), FIELD(average), FIELD(mask),
                        FIELD(smoothness))
{
    EACH_VECTOR;
    floatN value = LOAD(input);
    floatN depth = maxN(LOAD(average) - value, 0.0f);
    floatN width = LOAD(smoothness);
    depth = depth < width ? 0.5f * depth * depth / width : depth - 0.5f * maxN(width, 0.0f);
    STORE(result, fma(depth, clampN(LOAD(mask), 0.0f, 1.0f), value));
}

kernel void relief(GRID, OUTPUT(result), FIELD(input), FIELD(average), FIELD(mask))
{
    EACH_VECTOR;
    STORE(result, (LOAD(input) - LOAD(average)) * clampN(LOAD(mask), 0.0f, 1.0f));
}
