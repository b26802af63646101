// Each function of lib/maths.cl on its own, for measuring its error on a device.
#include "lib/grid.cl"
#include "lib/maths.cl"

// The results are planes, in this order.
kernel void each_function(GRID, OUTPUT(results), FIELD(a), FIELD(b), int exponent)
{
    EACH_VECTOR;
    floatN x = LOAD(a);
    floatN y = LOAD(b);
    floatN values[] = {exp2N(x),     log2N(x),     powN(x, y), pownN(x, exponent),
                       sin_turns(x), cos_turns(x), sinN(x),    cosN(x),
                       atan2N(x, y), minN(x, y),   maxN(x, y), clampN(x, -1.0f, y),
                       floorN(x)};
    for (int plane = 0; plane < 13; plane++) {
        STORE_PLANE(results, plane, values[plane]);
    }
}
