#include "lib/maths.cl"
#include "lib/position.cl"

// The sample in the frame of a figure that is turned clockwise.
#define FIGURE_FRAME(x, y)                                                                         \
    const floatN east = to_metres(POSITION_X - center.x);                                          \
    const floatN north = to_metres(POSITION_Y - center.y);                                         \
    const floatN x = east * turn.x - north * turn.y;                                               \
    const floatN y = east * turn.y + north * turn.x;

// Eberly, "Distance from a point to an ellipse", in units of the longer semi-axis, which is x. The
// foot is (x / (s + 1 - b^2), b^2 y / s) for the s that puts it on the ellipse. Bisecting the bits
// of s finds that to the last place in a fixed number of steps, however thin the ellipse.
INLINE floatN ellipse_distance(floatN x, floatN y, float b)
{
    y = maxN(y, 1e-12f);
    float focus_squared = (1.0f - b) * (1.0f + b);
    floatN by = b * y;
    intN low = as_intN(by), high = as_intN(x + by);
    for (int step = 0; step < 30; step++) {
        intN middle = low + ((high - low) >> 1);
        floatN u = x / (as_floatN(middle) + focus_squared), v = by / as_floatN(middle);
        intN is_beyond = v * v > (1.0f - u) * (1.0f + u);
        low = is_beyond ? middle : low;
        high = is_beyond ? high : middle;
    }
    floatN s = as_floatN(high);
    return (s - b * b) * hypotN(x / (s + focus_squared), y / s);
}

kernel void ellipse(GRID, POSITIONS, OUTPUT(result), long2 center, float2 turn, float2 radii)
{
    EACH_VECTOR;
    FIGURE_FRAME(x, y)
    int is_wide = radii.x >= radii.y;
    float longer = is_wide ? radii.x : radii.y, shorter = is_wide ? radii.y : radii.x;
    STORE(result, longer * ellipse_distance(absN(is_wide ? x : y) / longer,
                                            absN(is_wide ? y : x) / longer, shorter / longer));
}

// `edge` is the unit vector from the northern tip to the notch east of it, and then its length.
kernel void star(GRID, POSITIONS, OUTPUT(result), long2 center, float2 turn, float tips, float tip,
                 float4 edge, float rounding)
{
    EACH_VECTOR;
    FIGURE_FRAME(x, y)
    floatN nearest_tip = nearest_small(atan2N(x, y) * (tips / (2.0f * PI))) / tips;
    floatN cosine = cos_turns(nearest_tip), sine = sin_turns(nearest_tip);
    floatN aside = absN(x * cosine - y * sine), beyond = x * sine + y * cosine - tip;
    floatN ahead = aside * edge.x + beyond * edge.y, outside = beyond * edge.x - aside * edge.y;
    floatN apart = hypotN(ahead - clampN(ahead, 0.0f, edge.z), outside);
    // Past the tip, the line of an edge no longer divides inside from outside.
    STORE(result, (((outside < 0.0f) & (ahead > 0.0f)) ? -apart : apart) - rounding);
}
