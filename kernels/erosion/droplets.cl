// Lengths and heights are in cells.
#define SCALAR_PROGRAM
#include "erosion/lib/tally.cl"
#include "lib/grid.cl"
#include "lib/hash.cl"
#include "lib/maths.cl"

// As in droplets.c.
#define BLOCK 8

typedef struct {
    float height, east, south;
} footing;

// A void off the grid.
INLINE footing footing_at(FIELD(ground), int2 size, float x, float y, float per_metre)
{
    footing found = {NO_DATA, 0.0f, 0.0f};
    if (x >= 0.0f && y >= 0.0f && x < (float)(size.x - 1) && y < (float)(size.y - 1)) {
        global const float *at = &CELL(ground, (int)x, (int)y);
        float u = x - (float)(int)x;
        float v = y - (float)(int)y;
        float upper = mixN(at[0], at[1], u);
        float lower = mixN(at[PITCH(ground)], at[PITCH(ground) + 1], u);
        found.height = mixN(upper, lower, v) * per_metre;
        found.east = mixN(at[1] - at[0], at[PITCH(ground) + 1] - at[PITCH(ground)], v) * per_metre;
        found.south = (lower - upper) * per_metre;
    }
    return found;
}

INLINE void lay_down(OUTPUT(tally), float x, float y, int parts)
{
    atomic_add((global int *)&CELL(tally, (int)(x + 0.5f), (int)(y + 0.5f)), parts);
}

kernel void run_drops(GRID, OUTPUT(tally), FIELD(ground), FIELD(strength), int2 size, float cell,
                      float inertia, int path, uint seed)
{
    EACH_CELL;
    uint bits = hash_cell(seed, column, row);
    float x = ((float)column + unit_random(bits)) * BLOCK;
    float y = ((float)row + unit_random(hash_mix(bits))) * BLOCK;
    float per_metre = 1.0f / cell;
    footing here = footing_at(PASS(ground), size, x, y, per_metre);
    if (is_void(here.height)) {
        return;
    }
    float power = VALUE_AT(strength, (int)x, (int)y);
    power = power > 0.0f ? minN(power, 4.0f) * 2.0f / (float)path : 0.0f;
    float east = 0.0f, south = 0.0f;
    int load = 0;
    for (int left = path; left > 0; left--) {
        east = fma(east, inertia, -here.east);
        south = fma(south, inertia, -here.south);
        float speed = hypotN(east, south);
        if (!(speed > 1e-6f)) {
            break;
        }
        float next_x = x + east / speed;
        float next_y = y + south / speed;
        footing next = footing_at(PASS(ground), size, next_x, next_y, per_metre);
        if (is_void(next.height)) {
            return;
        }
        float fall = clampN(here.height - next.height, 0.0f, 1.0f);
        float room = minN(fall * power * (float)left, MOST_LOAD) * PARTS - (float)load;
        int taken = (int)(room > 0.0f ? minN(0.12f * room, 0.5f * PARTS * fall) : 0.12f * room);
        lay_down(PASS(tally), x, y, -taken);
        load += taken;
        x = next_x;
        y = next_y;
        here = next;
    }
    lay_down(PASS(tally), x, y, load);
}
