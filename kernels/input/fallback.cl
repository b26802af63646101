#include "lib/grid.cl"
#include "lib/maths.cl"

kernel void op_fallback(GRID, OUTPUT(output), FIELD(a), FIELD(b))
{
    EACH_VECTOR;
    floatN first = LOAD(a);
    STORE(output, is_void(first) ? LOAD(b) : first);
}
