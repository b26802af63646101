// Stream-power erosion with sliding and creep, in steps that each reach one cell. Water moves to
// all lower neighbours in proportion to slope squared. Lengths are in cells.
#include "erosion/lib/bounded.cl"

// Streams larger than this, in cells, belong to a coarser level and cut no faster here.
#define LARGEST_STREAM 256.0f

// A link's weight for a squared drop. The diagonals' is a little more than their length gives, or
// gullies would favour the axes.
#define WEIGHT_OF(k) ((k) % 2 ? 1.0f : 0.625f)

// What is worn away spreads as a debt, of which a part falls due in each step and lifts the land,
// so that a level adds valleys without sinking. The lift is larger, to make up for what is still
// owed at the end.
#define DUE 0.12f
#define LIFT 0.174f

// Hollows are filled to this many times the drop to a neighbour.
#define HOLLOW_DEPTH 1.1f

// How fast each cell wears in a step, and the greatest drop that it holds.
kernel void rate_rock(GRID, OUTPUT(erodibility), OUTPUT(steepest), FIELD(strength), FIELD(hardness),
                      float rate, float talus, int2 corner, uint seed)
{
    EACH_VECTOR;
    place at = place_of(corner, column, row);
    floatN softness = softness_of(LOAD(hardness));
    floatN vigour = strength_of(LOAD(strength));
    floatN broad = noise_at(seed + 3, at, 23.0f);
    floatN patches = noise_at(seed + 2, at, 5.3f) + 0.8f * broad;
    STORE(erodibility, rate * vigour * softness * exp2N(patches));
    STORE(steepest, talus * (1.0f - 0.3f * broad) / sqrt(softness * clampN(vigour, 1e-6f, 1.0f)));
}

// The water that leaves a cell for each unit of weighted squared drop.
INLINE floatN share_of(floatN water, floatN total)
{
    return total > 1e-16f ? lower(1e12f, water) / total : (floatN)0.0f;
}

kernel void first_shares(GRID, OUTPUT(shares), FIELD(heights), FIELD(water))
{
    EACH_VECTOR;
    NINE(h, heights);
    floatN total = 0.0f;
    EACH_NEIGHBOUR (k) {
        floatN drop = positive(h[CENTRE] - h[k]);
        total = fma(drop * WEIGHT_OF(k), drop, total);
    }
    STORE(shares, share_of(maxN(positive(LOAD(water)), 1.0f), total));
}

// `shares` were measured on `earlier`, the heights of a step ago: that lag halves a step's reach.
kernel void wear_step(GRID, OUTPUT(worn), OUTPUT(next_shares), OUTPUT(next_debt), OUTPUT(water),
                      FIELD(heights), FIELD(earlier), FIELD(shares), FIELD(debt),
                      FIELD(erodibility), FIELD(steepest), float sea)
{
    EACH_VECTOR;
    NINE(h, heights);
    NINE(before, earlier);
    NINE(share, shares);
    NINE(owed, debt);
    floatN holds = LOAD(steepest);
    floatN area = 1.0f;
    floatN squares[2] = {0.0f, 0.0f};
    floatN slide = 0.0f;
    floatN bend = 0.0f;
    floatN spread = owed[CENTRE];
    EACH_NEIGHBOUR (k) {
        floatN above = positive(before[k] - before[CENTRE]);
        area = fma(above * WEIGHT_OF(k) * above, share[k], area);
        floatN down = positive(h[CENTRE] - h[k]);
        floatN climb = positive(h[k] - h[CENTRE]) - down;
        floatN limit = holds * LENGTH_OF(k);
        floatN held = climb > -limit ? lower(limit, climb) : -limit;
        squares[k % 2] = fma(down, down, squares[k % 2]);
        slide = fma(climb - held, (floatN)NEARNESS_OF(k), slide);
        bend = fma(climb, (floatN)(k % 2 ? 1.0f : 0.5f), bend);
        spread += owed[k];
    }
    // On a plane this is the slope whichever way it faces, unlike the steepest of eight drops.
    floatN fall = sqrt(fma(squares[0], (floatN)0.25f, 0.5f * squares[1]));
    floatN rate = LOAD(erodibility);
    floatN power = rate * sqrt(lower(LARGEST_STREAM, area));
    floatN creep = lower(0.05f, 0.15f * rate) * 16.0f / (16.0f + area);
    floatN change = creep * bend + 0.05f * slide - fall * power / (1.0f + power);
    spread *= 1.0f / 9;
    // Lifting a stream's bed would dam it, and lifting the shore would leave a step.
    floatN lift = lower(LIFT * spread * 200.0f / (200.0f + area), 0.02f * (h[CENTRE] - sea));
    change = h[CENTRE] > sea ? maxN(change, 0.5f * (sea - h[CENTRE])) : (floatN)0.0f;
    STORE(worn, h[CENTRE] + (h[CENTRE] > sea ? change + lift : (floatN)0.0f));
    STORE(next_debt, spread * (1.0f - DUE) - change);
    STORE(next_shares, share_of(area, fma(squares[0], (floatN)WEIGHT_OF(0), squares[1])));
    STORE(water, area);
}

// Hollows are filled from above: all is flooded to a depth, and then drains for some steps.
kernel void flood_hollows(GRID, OUTPUT(surface), FIELD(heights))
{
    EACH_VECTOR;
    NINE(h, heights);
    STORE(surface, fma(steepness_of(h), (floatN)HOLLOW_DEPTH, h[CENTRE]));
}

kernel void drain_step(GRID, OUTPUT(drained), FIELD(surface), FIELD(heights), float fall)
{
    EACH_VECTOR;
    NINE(top, surface);
    floatN lowest = top[CENTRE];
    EACH_NEIGHBOUR (k) {
        lowest = lower(lowest, top[k] + fall * LENGTH_OF(k));
    }
    STORE(drained, maxN(lowest, LOAD(heights)));
}
