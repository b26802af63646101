#include "lib/maths.cl"
#include "lib/position.cl"

kernel void void_outside(GRID, POSITIONS, OUTPUT(result), FIELD(samples), long4 edges)
{
    EACH_VECTOR;
    longN x = POSITION_X;
    longN y = POSITION_Y;
    longN inside = (x >= edges.x) & (y >= edges.y) & (x <= edges.z) & (y <= edges.w);
    STORE(result, to_intN(inside) != 0 ? LOAD(samples) : (floatN)NO_DATA);
}
