#include "lib/maths.cl"
#include "lib/position.cl"

enum { LEVEL, SMOOTH, ENDLESS };
enum { SINE, TRIANGLE, SAWTOOTH, SQUARE };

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

// In units of 2^-32 turns, without the whole ones.
INLINE uintN turns_along(longN coordinate, long2 rate)
{
    longN turns =
        scale_coordinate(coordinate, rate.x) + (scale_coordinate(coordinate, rate.y) >> 32);
    return to_uintN(as_ulongN(turns));
}

// Each shape rises through 0 at phase 0.
kernel void wave(GRID, POSITIONS, OUTPUT(result), long2 east, long2 north, FIELD(amplitude),
                 FIELD(phase), int shape)
{
    EACH_VECTOR;
    intN bits = as_intN(turns_along(POSITION_X, east) + turns_along(POSITION_Y, north));
    floatN turns = fma(to_floatN(bits), (floatN)0x1p-32f, LOAD(phase));
    turns -= nearestN(turns);
    floatN side = turns < 0.0f ? (floatN)-1.0f : turns >= 0.0f ? (floatN)1.0f : turns;
    floatN height = shape == SINE       ? sin_turns(turns)
                    : shape == TRIANGLE ? side * (1.0f - absN(4.0f * absN(turns) - 1.0f))
                    : shape == SAWTOOTH ? 2.0f * turns
                                        : side;
    STORE(result, height * LOAD(amplitude));
}
