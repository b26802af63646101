#include "erosion/lib/near.cl"

// As in glacier.c.
#define REACH 12
// Metres from the snow line at which gain and melt are at their fullest.
#define FULL_BUDGET 100.0f
// The cells of snow that feed the smallest glacier, and the largest.
#define LEAST_FEED 30.0f
#define MOST_FEED 1500.0f
// How high a bowl's rim stands, over its radius.
#define RIM 0.55f

kernel void ice_budget(GRID, OUTPUT(snow), OUTPUT(melt), FIELD(ground), FIELD(snow_line))
{
    EACH_VECTOR;
    floatN above = or_zero(LOAD(ground) - LOAD(snow_line)) / FULL_BUDGET;
    STORE(snow, clampN(above, 0.0f, 1.0f));
    STORE(melt, clampN(-above, 0.0f, 1.0f));
}

kernel void size_streams(GRID, OUTPUT(sizes), FIELD(gathered), FIELD(melted), float melt)
{
    EACH_VECTOR;
    floatN feed = fma(LOAD(melted), (floatN)-melt, LOAD(gathered));
    floatN size = sqrt(sqrt(clampN(feed / MOST_FEED, 0.0f, 1.0f)));
    STORE(sizes, feed > LEAST_FEED ? size : (floatN)0.0f);
}

kernel void scoop_bowls(GRID, OUTPUT(cut), OUTPUT(ice), FIELD(ground), FIELD(sizes), float cell,
                        float depth)
{
    EACH_VECTOR;
    floatN height = LOAD(ground);
    floatN deepest = 0.0f, surface = 0.0f, weights = 0.0f, nearness = 0.0f;
    for (int south = -REACH; south <= REACH; south++) {
        for (int east = -REACH; east <= REACH; east++) {
            floatN size = NEAR(sizes, east, south);
            floatN radius = size * REACH;
            floatN out = (float)(east * east + south * south) / maxN(radius * radius, 1e-6f);
            floatN bottom = fma(size, (floatN)-depth, NEAR(ground, east, south));
            floatN rim = fma(size, (floatN)depth, RIM * cell * radius);
            floatN inside = size > 0.0f ? maxN(1.0f - out, 0.0f) : (floatN)0.0f;
            floatN scooped = (height - fma(rim, out, bottom)) * smoothN(2.0f * inside);
            deepest = scooped > deepest ? scooped : deepest;
            floatN weight = is_void(bottom) ? (floatN)0.0f : inside * inside * size;
            surface = fma(weight, or_zero(fma(rim, (floatN)0.3f, bottom) - height), surface);
            weights += weight;
            nearness = maxN(nearness, inside);
        }
    }
    STORE(cut, deepest);
    STORE(ice, maxN(surface / maxN(weights, 1e-12f) + deepest, 0.0f) * smoothN(2.0f * nearness));
}

#define ROW_SUM(south)                                                                             \
    fma(NEAR(rough, 0, south), (floatN)2.0f, NEAR(rough, -1, south) + NEAR(rough, 1, south))

kernel void soften(GRID, OUTPUT(soft), FIELD(rough))
{
    EACH_VECTOR;
    floatN mean = fma(ROW_SUM(0), (floatN)2.0f, ROW_SUM(-1) + ROW_SUM(1)) * 0.0625f;
    STORE(soft, is_void(mean) ? LOAD(rough) : mean);
}

// Ice that has cut `polish` metres has also rubbed away the input's finer detail.
kernel void glacier_ports(GRID, OUTPUT(carved), OUTPUT(wear), OUTPUT(thickness), FIELD(heights),
                          FIELD(cut), FIELD(ground), FIELD(ice), FIELD(mask), float polish)
{
    EACH_VECTOR;
    floatN height = LOAD(heights);
    floatN depth = maxN(LOAD(cut), 0.0f);
    floatN acts = clampN(LOAD(mask), 0.0f, 1.0f) + (height - height);
    floatN removed =
        maxN(fma(or_zero(height - LOAD(ground)), smoothN(depth / polish), depth), 0.0f) * acts;
    STORE(carved, height - removed);
    STORE(wear, removed);
    STORE(thickness, maxN(or_zero(LOAD(ice)), 0.0f) * acts);
}
