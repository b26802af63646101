#include "lib/grid.cl"
#include "lib/maths.cl"

kernel void op_sdf_offset(GRID, OUTPUT(result), FIELD(input), FIELD(growth), FIELD(thickness))
{
    EACH_VECTOR;
    floatN grown = LOAD(input) - LOAD(growth), wall = LOAD(thickness);
    STORE(result, wall <= 0.0f ? grown : absN(grown) - 0.5f * wall);
}

enum { SMOOTH, LINEAR, DOME, PEAK };

INLINE floatN rise(int profile, floatN t)
{
    switch (profile) {
    case LINEAR:
        return t;
    case DOME:
        return sqrt(t * (2.0f - t));
    case PEAK:
        return t * t;
    default:
        return smoothN(t);
    }
}

kernel void op_sdf_profile(GRID, OUTPUT(result), FIELD(input), int profile, FIELD(height),
                           FIELD(base), FIELD(width), FIELD(foot))
{
    EACH_VECTOR;
    floatN t = clampN((LOAD(foot) - LOAD(input)) / maxN(LOAD(width), 1e-6f), 0.0f, 1.0f);
    STORE(result, mixN(LOAD(base), LOAD(height), rise(profile, t)));
}
