#include "erosion/lib/detail_margin.h"
#include "erosion/lib/near.cl"

// Ground is a cliff from this slope on.
#define CLIFF 1.5f

// `cliffs` is 1 round a cliff that the change has altered, and 0 on other ground.
kernel void find_cliffs(GRID, OUTPUT(cliffs), OUTPUT(surface), FIELD(ground), FIELD(change),
                        float cell)
{
    EACH_VECTOR;
    floatN steepest = 0.0f, altered = 0.0f;
    const int links = 2 * DETAIL_MARGIN;
    for (int i = 0; i < 2 * (links + 1) * links; i++) {
        // Every pair of neighbours in the square, along its rows and down its columns by turns.
        int is_down = i % 2;
        int along = i / 2 % links - DETAIL_MARGIN, line = i / (2 * links) - DETAIL_MARGIN;
        int east = is_down ? line : along, south = is_down ? along : line;
        floatN step = FAR(ground, east + !is_down, south + is_down) - FAR(ground, east, south);
        floatN added = FAR(change, east + !is_down, south + is_down) - FAR(change, east, south);
        steepest = maxN(steepest, or_zero(absN(step)));
        altered = maxN(altered, or_zero(absN(added)));
    }
    STORE(cliffs, smoothN(steepest / cell - CLIFF) * smoothN(altered / cell));
    STORE(surface, LOAD(ground) + LOAD(change));
}

// `smooth` and `plain` are the surface by cubic and by linear interpolation, which cannot
// overshoot.
kernel void refine_change(GRID, OUTPUT(refined), FIELD(heights), FIELD(change), FIELD(smooth),
                          FIELD(plain), FIELD(cliffs), float per_burial)
{
    EACH_VECTOR;
    floatN rise = LOAD(change);
    rise += or_zero(smoothN(rise * per_burial) * (LOAD(smooth) - LOAD(heights) - rise));
    STORE(refined, rise + or_zero(LOAD(cliffs) * (LOAD(plain) - LOAD(heights) - rise)));
}
