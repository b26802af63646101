#include "hydrology/lib/cells.cl"

kernel void fill_depth(GRID, OUTPUT(result), OUTPUT(depth), FIELD(input), FIELD(drained),
                       FIELD(mask))
{
    EACH_VECTOR;
    floatN before = LOAD(input);
    floatN changed = LOAD(drained);
    floatN after =
        changed == before ? before : mixN(before, changed, minN(positive(LOAD(mask)), 1.0f));
    STORE(result, after);
    STORE(depth, absN(after - before));
}
