// Solves value = clamp(receiver's value + rise, low, high) for every cell. Such maps compose into
// one of the same form, so each pass composes a few and the next composes those.
#define SCALAR_PROGRAM
#include "hydrology/lib/cells.cl"

// A map is rise, low, high and the cell that it reads, which is none once it is a constant.
#define SOLVED (-1)

kernel void start_maps(GRID, global int4 *maps, INTEGERS(receivers), FIELD(rise), FIELD(low),
                       FIELD(high))
{
    EACH_CELL;
    int cell = INDEX(receivers, column, row);
    int receiver = receivers[cell];
    bool is_constant = receiver == cell || LOAD(low) >= LOAD(high);
    maps[cell] = (int4)(as_int(LOAD(rise)), as_int(LOAD(low)), as_int(LOAD(high)),
                        is_constant ? SOLVED : receiver);
}

kernel void compose_maps(GRID, global int4 *composed, OUTPUT(values), global const int4 *maps,
                         int hops)
{
    EACH_CELL;
    int cell = INDEX(values, column, row);
    int4 map = maps[cell];
    float rise = as_float(map.x);
    float low = as_float(map.y);
    float high = as_float(map.z);
    int next = map.w;
    for (int i = 1; i < hops && next != SOLVED; i++) {
        map = maps[next];
        float new_low = clampN(as_float(map.y) + rise, low, high);
        high = clampN(as_float(map.z) + rise, low, high);
        low = new_low;
        rise += as_float(map.x);
        next = low >= high ? SOLVED : map.w;
    }
    composed[cell] = (int4)(as_int(rise), as_int(low), as_int(high), next);
    STORE(values, low);
}
