// Lengths are in cells and times in steps, but for `ground`, which is in metres.
#include "erosion/lib/near.cl"

// As in water_flow.c. Waves stay stable in water up to DEEPEST, so deeper water pushes no harder.
#define GRAVITY 0.2f
#define DEEPEST 1.0f
#define FRICTION 0.02f
#define FASTEST 0.35f
#define DRY 1e-7f

INLINE floatN bed_rise(GRID, FIELD(ground), FIELD(change), int column, int row, int east, int south,
                       float per_metre)
{
    return fma(NEAR(ground, east, south) - LOAD(ground), (floatN)per_metre,
               NEAR(change, east, south) - LOAD(change));
}

#define BED_RISE(east, south)                                                                      \
    bed_rise(grid, PASS(ground), PASS(change), column, row, east, south, per_metre)

// The flow to a neighbour. `aside` is the flow across it, which adds to the friction.
INLINE floatN pipe_flow(floatN flow, floatN aside, floatN bed, floatN own, floatN other)
{
    floatN depth = maxN(maxN(own, bed + other) - maxN(bed, 0.0f), DRY);
    floatN pushed = fma(-GRAVITY * minN(depth, DEEPEST), bed + (other - own), flow);
    floatN drag = 4.0f * FRICTION * hypotN(pushed, aside) / (depth * depth);
    floatN slowed = 2.0f * pushed / (1.0f + sqrt(1.0f + drag));
    return or_zero(clampN(slowed, -0.25f * other, 0.25f * own));
}

// Sharing momentum with the neighbours keeps steep streams from breaking into roll waves.
#define VISCOUS(flow)                                                                              \
    fma((NEAR(flow, 1, 0) + NEAR(flow, -1, 0)) + (NEAR(flow, 0, 1) + NEAR(flow, 0, -1)),           \
        (floatN)0.08f, 0.68f * LOAD(flow))

kernel void drive_pipes(GRID, OUTPUT(next_east), OUTPUT(next_south), FIELD(east), FIELD(south),
                        FIELD(ground), FIELD(change), FIELD(water), float per_metre)
{
    EACH_VECTOR;
    floatN own = LOAD(water), eastward = VISCOUS(east), southward = VISCOUS(south);
    STORE(next_east, pipe_flow(eastward, southward, BED_RISE(1, 0), own, NEAR(water, 1, 0)));
    STORE(next_south, pipe_flow(southward, eastward, BED_RISE(0, 1), own, NEAR(water, 0, 1)));
}

#define MUDDINESS(east, south) (NEAR(load, east, south) / maxN(NEAR(water, east, south), DRY))
#define CARRIED_IN(flow, east, south)                                                              \
    ((flow) * ((flow) > 0.0f ? MUDDINESS(east, south) : muddiness))

// What the flood has cut or built slumps a little, which keeps channels wider than a cell.
#define SLUMP(east, south) (NEAR(change, east, south) - LOAD(change))

// Strong currents roll gravel down the bed. Without it, channels would break into steps.
#define ROLLED_IN(flow, east, south)                                                               \
    or_zero(minN(1.5f * absN(flow), 0.1f) * BED_RISE(east, south) *                                \
            minN(minN(LOAD(strength), NEAR(strength, east, south)), 1.0f))

// Water leaves at the border and in voids. The load of such a cell counts all that left by it.
INLINE intN is_drain(GRID, FIELD(ground), int column, int row)
{
    intN x = column + LANE_INDEX;
    intN y = row;
    return (x == 0) | (x >= COLUMNS - 1) | (y == 0) | (y == ROWS - 1) | is_void(LOAD(ground));
}

kernel void move_water(GRID, OUTPUT(next_change), OUTPUT(next_water), OUTPUT(next_load),
                       FIELD(ground), FIELD(change), FIELD(water), FIELD(load), FIELD(east),
                       FIELD(south), FIELD(rain), FIELD(strength), float per_metre, float rain_rate)
{
    EACH_VECTOR;
    floatN from_west = NEAR(east, -1, 0), from_east = -LOAD(east);
    floatN from_north = NEAR(south, 0, -1), from_south = -LOAD(south);
    intN drains = is_drain(grid, PASS(ground), column, row);
    floatN muddiness = drains ? (floatN)0.0f : MUDDINESS(0, 0);
    floatN depth = LOAD(water) + ((from_west + from_east) + (from_north + from_south));
    floatN carried = LOAD(load) + ((CARRIED_IN(from_west, -1, 0) + CARRIED_IN(from_east, 1, 0)) +
                                   (CARRIED_IN(from_north, 0, -1) + CARRIED_IN(from_south, 0, 1)));
    // The work that the water does in falling to its neighbours.
    floatN power = (or_zero(minN(from_west, 0.0f) * BED_RISE(-1, 0)) +
                    or_zero(minN(from_east, 0.0f) * BED_RISE(1, 0))) +
                   (or_zero(minN(from_north, 0.0f) * BED_RISE(0, -1)) +
                    or_zero(minN(from_south, 0.0f) * BED_RISE(0, 1)));
    floatN capacity = clampN(150.0f * power * or_zero(LOAD(strength)), 0.0f, 0.4f);
    floatN taken = drains ? (floatN)0.0f : 0.03f * (capacity - carried);
    floatN slumped = 0.004f * FOUR_SIDES(SLUMP);
    floatN rolled = (ROLLED_IN(from_west, -1, 0) + ROLLED_IN(from_east, 1, 0)) +
                    (ROLLED_IN(from_north, 0, -1) + ROLLED_IN(from_south, 0, 1));
    depth = fma(or_zero(maxN(LOAD(rain), 0.0f)), (floatN)rain_rate, maxN(depth, 0.0f));
    STORE(next_change, LOAD(change) + (slumped + rolled) - taken);
    STORE(next_water, drains ? (floatN)0.0f : depth);
    STORE(next_load, maxN(carried + taken, 0.0f));
}

// What the water still carries settles where it is.
kernel void end_flood(GRID, OUTPUT(rise), OUTPUT(lost), OUTPUT(depth), OUTPUT(speed),
                      OUTPUT(eastward), OUTPUT(northward), FIELD(ground), FIELD(change),
                      FIELD(water), FIELD(load), FIELD(east), FIELD(south), float cell,
                      float metres_a_second)
{
    EACH_VECTOR;
    intN drains = is_drain(grid, PASS(ground), column, row);
    floatN left = is_void(LOAD(ground)) ? LOAD(change) + LOAD(load)
                  : drains              ? LOAD(load)
                                        : (floatN)0.0f;
    floatN x = 0.5f * (LOAD(east) + NEAR(east, -1, 0));
    floatN y = -0.5f * (LOAD(south) + NEAR(south, 0, -1));
    floatN flow = hypotN(x, y);
    floatN scale =
        drains ? (floatN)0.0f : metres_a_second / maxN(maxN(LOAD(water), DRY), flow / FASTEST);
    STORE(rise, (LOAD(change) + LOAD(load) - left) * cell);
    STORE(lost, left * cell);
    STORE(depth, LOAD(water) * cell);
    STORE(speed, flow * scale);
    STORE(eastward, x * scale);
    STORE(northward, y * scale);
}
