#include "erosion/lib/near.cl"
#include "erosion/lib/tally.cl"

// In cells. Drops that crowd into a channel cannot see each other's work, and would overshoot.
#define MOST_CUT 0.08f
#define MOST_FILL 0.1f
// The steepest slope of a fan.
#define FAN_SLOPE 0.05f

#define DUE(east, south)                                                                           \
    fma(to_floatN(as_intN(NEAR(tally, east, south))), (floatN)(cell / PARTS),                      \
        NEAR(owed, east, south))

#define SPILLED_IN(east, south)                                                                    \
    slide_in(NEAR(ground, east, south) - LOAD(ground), FAN_SLOPE * cell, maxN(LOAD(change), 0.0f), \
             maxN(NEAR(change, east, south), 0.0f))

// Shares each tally with its neighbours, and carries over what is too much for one batch.
kernel void apply_tallies(GRID, OUTPUT(next_ground), OUTPUT(next_change), OUTPUT(next_owed),
                          OUTPUT(next_tally), FIELD(ground), FIELD(change), FIELD(owed),
                          FIELD(tally), FIELD(input), float cell, int is_last)
{
    EACH_VECTOR;
    floatN due =
        fma((DUE(1, 0) + DUE(-1, 0)) + (DUE(0, 1) + DUE(0, -1)), (floatN)0.125f, 0.5f * DUE(0, 0));
    floatN paid = is_last ? due : clampN(due, -MOST_CUT * cell, MOST_FILL * cell);
    floatN spilled =
        (SPILLED_IN(1, 0) + SPILLED_IN(-1, 0)) + (SPILLED_IN(0, 1) + SPILLED_IN(0, -1));
    floatN total = LOAD(change) + (paid + spilled);
    STORE(next_change, total);
    STORE(next_ground, LOAD(input) + total);
    STORE(next_owed, due - paid);
    STORE(next_tally, (floatN)0.0f);
}
