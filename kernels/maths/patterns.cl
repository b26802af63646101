#include "lib/maths.cl"
#include "lib/position.cl"

enum { LEVEL, SMOOTH, ENDLESS };

kernel void op_position(GRID, POSITIONS, OUTPUT(x), OUTPUT(y), long2 center)
{
    EACH_VECTOR;
    STORE(x, to_metres(POSITION_X - center.x));
    STORE(y, to_metres(POSITION_Y - center.y));
}

kernel void op_ramp(GRID, POSITIONS, OUTPUT(result), long2 center, float direction, float run,
                    FIELD(height), int ends)
{
    EACH_VECTOR;
    floatN turns = direction / 360.0f;
    floatN along = fma(to_metres(POSITION_X - center.x), sin_turns(turns),
                       to_metres(POSITION_Y - center.y) * cos_turns(turns));
    floatN t = along / run + 0.5f;
    STORE(result, LOAD(height) * (ends == LEVEL    ? clampN(t, 0.0f, 1.0f)
                                  : ends == SMOOTH ? smoothN(t)
                                                   : t));
}
