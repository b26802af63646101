#include "lib/grid.cl"
#include "lib/maths.cl"

kernel void op_power(GRID, OUTPUT(result), FIELD(input), FIELD(exponent))
{
    EACH_VECTOR;
    floatN base = LOAD(input);
    floatN power = LOAD(exponent);
    // C makes 1 of NaN^0 and 1^NaN, but no-data must spread.
    STORE(result, (is_void(base) | is_void(power)) ? (floatN)NO_DATA : powN(base, power));
}
