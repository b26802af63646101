#include "erosion/lib/near.cl"

INLINE floatN ground_at(GRID, FIELD(ground), int column, int row, float2 offset)
{
    float2 whole = floor(offset);
    float2 part = offset - whole;
    column += (int)whole.x;
    row += (int)whole.y;
    return mixN(mixN(FAR(ground, 0, 0), FAR(ground, 1, 0), part.x),
                mixN(FAR(ground, 0, 1), FAR(ground, 1, 1), part.x), part.y);
}

// `drift` and `recovery` are halvings a cell.
kernel void follow_air(GRID, OUTPUT(rain), FIELD(ground), float2 downwind, float lift, float drift,
                       float recovery)
{
    EACH_VECTOR;
    floatN cloud_kept = exp2N(-drift);
    floatN dryness_kept = exp2N(-recovery);
    floatN last = NO_DATA;
    floatN cloud = 0.0f;
    floatN dryness = 0.0f;
    for (int back = max(COLUMNS, ROWS); back >= 0; back--) {
        floatN height = ground_at(grid, PASS(ground), column, row, downwind * (float)-back);
        floatN surplus = fma(-dryness, dryness_kept, or_zero(height - last));
        cloud = fma(cloud, cloud_kept, maxN(surplus, 0.0f));
        dryness = maxN(-surplus, 0.0f);
        last = is_void(height) ? last : height;
    }
    STORE(rain, (1.0f + cloud / lift) * exp2N(-dryness / lift));
}

kernel void rain_port(GRID, OUTPUT(masked), FIELD(rain), FIELD(heights), FIELD(mask))
{
    EACH_VECTOR;
    floatN height = LOAD(heights);
    STORE(masked,
          mixN(1.0f, maxN(LOAD(rain), 0.0f), clampN(LOAD(mask), 0.0f, 1.0f)) + (height - height));
}
