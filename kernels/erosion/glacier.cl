#include "erosion/lib/ice.h"
#include "erosion/lib/near.cl"

// Metres from the snow line at which gain and melt are at their fullest.
#define FULL_BUDGET 100.0f
// The cells of snow that feed the smallest glacier, and the largest.
#define LEAST_FEED 130.0f
#define MOST_FEED 2500.0f
// The size of a cirque.
#define HEAD_SIZE 0.6f
// In cells: how much deeper than `depth` a floor may lie, to keep its slope gentle.
#define DEEPEST_DIG 3.0f

kernel void ice_budget(GRID, OUTPUT(snow), OUTPUT(melt), FIELD(ground), FIELD(snow_line))
{
    EACH_VECTOR;
    floatN above = or_zero(LOAD(ground) - LOAD(snow_line)) / FULL_BUDGET;
    STORE(snow, clampN(above, 0.0f, 1.0f));
    STORE(melt, clampN(-above, 0.0f, 1.0f));
}

// A floor lies between `low` and `high`. Both are the ground where no ice flows.
kernel void size_streams(GRID, OUTPUT(sizes), OUTPUT(low), OUTPUT(high), FIELD(ground),
                         FIELD(gathered), FIELD(melted), float melt, float depth, float cell)
{
    EACH_VECTOR;
    floatN snow = LOAD(gathered), height = LOAD(ground);
    floatN left = clampN(fma(LOAD(melted), (floatN)-melt, snow) / maxN(snow, 1.0f), 0.0f, 1.0f);
    floatN tongue = sqrt(minN(2.0f * left, 1.0f));
    floatN size =
        mixN(HEAD_SIZE, 1.0f, sqrt(minN(snow / MOST_FEED, 1.0f))) * mixN(0.45f, 1.0f, tongue);
    intN flows = (snow * left > 0.0f) & (snow > LEAST_FEED) & !is_void(height);
    floatN dug = flows ? size * tongue * depth : (floatN)0.0f;
    floatN is_head = flows ? smoothN(1.2f - snow / MOST_FEED) * tongue : (floatN)0.0f;
    STORE(sizes, flows ? size : (floatN)0.0f);
    STORE(high, height - dug);
    STORE(low, fma(is_head, (floatN)(-DEEPEST_DIG * cell), height - dug));
}

#define ROW_SUM(south)                                                                             \
    fma(NEAR(rough, 0, south), (floatN)2.0f, NEAR(rough, -1, south) + NEAR(rough, 1, south))

kernel void soften(GRID, OUTPUT(soft), FIELD(rough))
{
    EACH_VECTOR;
    floatN mean = fma(ROW_SUM(0), (floatN)2.0f, ROW_SUM(-1) + ROW_SUM(1)) * 0.0625f;
    STORE(soft, is_void(mean) ? LOAD(rough) : mean);
}

// 0 for a surface that was too far from the ground to keep, and 1 for one near it.
INLINE floatN presence(floatN depth, float cell)
{
    return smoothN(2.5f + 3.0f * depth / (CLEARANCE * cell));
}

// `cut` and `ice` are measured from the smooth `ground`. Floors lose the input's finer detail, and
// walls keep the share `rough` of it.
kernel void glacier_ports(GRID, OUTPUT(carved), OUTPUT(wear), OUTPUT(sediment), OUTPUT(thickness),
                          OUTPUT(lost), FIELD(heights), FIELD(ground), FIELD(cut), FIELD(ice),
                          FIELD(rough), FIELD(banks), FIELD(mask), float bank_height,
                          float lost_share, float cell)
{
    EACH_VECTOR;
    floatN height = LOAD(heights);
    floatN detail = or_zero(height - LOAD(ground));
    floatN acts = clampN(LOAD(mask), 0.0f, 1.0f) + (height - height);
    // The step of a cliff is no detail to keep.
    floatN kept = LOAD(rough) * clampN(detail, -cell, cell);
    floatN removed = or_zero(maxN(LOAD(cut) + (detail - kept), 0.0f) * presence(LOAD(cut), cell));
    floatN laid = maxN(or_zero(LOAD(banks)), 0.0f) * bank_height;
    floatN frozen = maxN(LOAD(ice) - detail + removed - laid, 0.0f) *
                    presence(LOAD(ice) + maxN(LOAD(cut), 0.0f), cell);
    STORE(carved, fma(laid - removed, acts, height));
    STORE(wear, removed * acts);
    STORE(sediment, laid * acts);
    STORE(thickness, or_zero(frozen) * acts);
    STORE(lost, removed * lost_share * acts);
}
