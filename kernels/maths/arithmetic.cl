#include "lib/grid.cl"
#include "lib/maths.cl"

kernel void op_add(GRID, OUTPUT(result), FIELD(a), FIELD(b))
{
    EACH_VECTOR;
    STORE(result, LOAD(a) + LOAD(b));
}

kernel void op_subtract(GRID, OUTPUT(result), FIELD(a), FIELD(b))
{
    EACH_VECTOR;
    STORE(result, LOAD(a) - LOAD(b));
}

kernel void op_multiply(GRID, OUTPUT(result), FIELD(a), FIELD(b))
{
    EACH_VECTOR;
    STORE(result, LOAD(a) * LOAD(b));
}

kernel void op_divide(GRID, OUTPUT(result), FIELD(a), FIELD(b))
{
    EACH_VECTOR;
    floatN divisor = LOAD(b);
    STORE(result, divisor == 0.0f ? LOAD(a) * 0.0f : LOAD(a) / divisor);
}

kernel void op_min(GRID, OUTPUT(result), FIELD(a), FIELD(b), FIELD(smoothness))
{
    EACH_VECTOR;
    STORE(result, smooth_min(LOAD(a), LOAD(b), LOAD(smoothness)));
}

kernel void op_max(GRID, OUTPUT(result), FIELD(a), FIELD(b), FIELD(smoothness))
{
    EACH_VECTOR;
    STORE(result, -smooth_min(-LOAD(a), -LOAD(b), LOAD(smoothness)));
}

kernel void op_mix(GRID, OUTPUT(result), FIELD(a), FIELD(b), FIELD(amount))
{
    EACH_VECTOR;
    STORE(result, mixN(LOAD(a), LOAD(b), clampN(LOAD(amount), 0.0f, 1.0f)));
}
