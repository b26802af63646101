#include "erosion/lib/ice.h"
#include "erosion/lib/near.cl"

// In cells: walls that have not met the ground by REACH are eased into it over FADE.
#define REACH 18
#define FADE 5.0f
// How high a bowl's rim stands, over its radius, and the slope of the wall above the rim.
#define RIM 0.42f
#define WALL_SLOPE 1.15f
// How high the ice stands, over the radius.
#define ICE_DEPTH 0.17f

// Over its radius: a bowl's height at `out` radii from its centre. It meets the wall smoothly.
INLINE floatN bowl_height(floatN out)
{
    floatN within = minN(out, 1.0f);
    return fma(RIM * within * within, mixN(0.3f, 1.0f, within), WALL_SLOPE * (out - within));
}

// `cut` is how far the lowest bowl lies below the ground, and `dug` the same but never negative.
// `ice` is the height of the ice's surface above the ground, and `banks` runs from 0 to 1.
kernel void scoop_bowls(GRID, OUTPUT(cut), OUTPUT(dug), OUTPUT(ice), OUTPUT(rough), OUTPUT(banks),
                        FIELD(ground), FIELD(sizes), FIELD(floors), FIELD(melt), float cell)
{
    EACH_VECTOR;
    floatN height = LOAD(ground), absent = -CLEARANCE * cell;
    floatN deepest = absent, nearest = 2.0f, surface = 0.0f, weights = 0.0f;
    for (int south = -REACH; south <= REACH; south++) {
        for (int east = -REACH; east <= REACH; east++) {
            floatN radius = FAR(sizes, east, south) * (float)RADIUS;
            intN flows = radius > 0.0f;
            if (east * east + south * south >= REACH * REACH || !any_lane(flows)) {
                continue;
            }
            floatN away = sqrt((float)(east * east + south * south));
            floatN out = flows ? away / radius : (floatN)9.0f;
            floatN below = height - FAR(floors, east, south);
            floatN scooped = mixN(absent, fma(-cell * radius, bowl_height(out), below),
                                  smoothN((REACH - away) / FADE));
            deepest = (flows & (scooped > deepest)) ? scooped : deepest;
            nearest = minN(nearest, out);
            floatN weight = pownN(maxN(1.3f - out, 0.0f), 4);
            surface =
                fma(weight, or_zero(fma(radius, (floatN)(ICE_DEPTH * cell), -below)), surface);
            weights += weight;
        }
    }
    // The ice bulges, and so ends even where no wall holds it.
    floatN top =
        surface / maxN(weights, 1e-20f) - ICE_DEPTH * RADIUS * cell * 0.5f * pownN(nearest, 3);
    STORE(cut, deepest);
    STORE(dug, maxN(deepest, 0.0f));
    STORE(ice, mixN(absent - maxN(deepest, 0.0f), or_zero(top), smoothN(4.0f - 3.5f * nearest)));
    STORE(rough, smoothN(1.3f * nearest - 0.5f));
    STORE(banks, smoothN(1.0f - 3.5f * absN(nearest - 0.95f)) * LOAD(melt));
}
