#include "erosion/lib/near.cl"

kernel void apply_change(GRID, OUTPUT(changed), OUTPUT(wear), OUTPUT(sediment), FIELD(heights),
                         FIELD(change), FIELD(mask))
{
    EACH_VECTOR;
    floatN height = LOAD(heights);
    floatN rise = or_zero(LOAD(change)) * clampN(LOAD(mask), 0.0f, 1.0f) + (height - height);
    STORE(changed, height + rise);
    STORE(wear, maxN(-rise, 0.0f));
    STORE(sediment, maxN(rise, 0.0f));
}
