#include "lib/maths.cl"
#include "lib/position.cl"

// From 0 up to, but not including, `period`.
INLINE longN within_period(longN coordinate, long period)
{
    longN rest = coordinate % max(period, 1L);
    return rest < 0 ? rest + period : rest;
}
