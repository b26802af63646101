#include "lib/stencil.cl"

// The gradient of `heights`, which has a margin of one, as a share of the gradient `limit`.
INLINE floatN steepness(FIELD(heights), int column, int row, float2 spacing, float limit)
{
    gradient rise = gradient_of(PASS(heights), column, row, spacing);
    return hypotN(rise.east, rise.north) / limit;
}

// Ground above its average rises and ground below it sinks, so a face opens where the two meet.
// `form` is the input without its small bumps, each of which would become a pillar.
kernel void cliff(GRID, OUTPUT(result), FIELD(input), FIELD(form), FIELD(average), FIELD(height),
                  FIELD(mask), float2 spacing, float limit)
{
    EACH_VECTOR;
    floatN value = LOAD(input);
    floatN relief = LOAD(form) - LOAD_AT(average, column + 1, row + 1);
    floatN face = clampN(LOAD(height), 0.0f, 1e6f);
    floatN side = relief / hypotN(relief, fma(face, (floatN)0.008f, (floatN)1e-6f));
    floatN steep = smoothN(2.0f * steepness(PASS(average), column, row, spacing, limit) - 1.0f);
    floatN change = 0.5f * face * side * steep;
    STORE(result,
          fma(is_void(change) ? (floatN)0.0f : change, clampN(LOAD(mask), 0.0f, 1.0f), value));
}

// `creep` turns metres above the average into a share of the steepest slope that holds soil.
kernel void soil(GRID, OUTPUT(result), FIELD(heights), FIELD(average), FIELD(mask), float2 spacing,
                 float limit, float creep)
{
    EACH_VECTOR;
    floatN relief = LOAD_AT(heights, column + 1, row + 1) - LOAD(average);
    floatN loss = fma(is_void(relief) ? (floatN)0.0f : relief, (floatN)creep,
                      steepness(PASS(heights), column, row, spacing, limit));
    STORE(result, is_void(loss) ? loss : (1.0f - smoothN(loss)) * clampN(LOAD(mask), 0.0f, 1.0f));
}
