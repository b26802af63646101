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

// The cells that drain through this one. `shares` were measured on these heights.
INLINE floatN gathered_water(FIELD(heights), FIELD(shares), int column, int row)
{
    NINE(h, heights);
    NINE(share, shares);
    floatN sums[2] = {0.0f, 1.0f};
    EACH_NEIGHBOUR (k) {
        floatN above = positive(h[k] - h[CENTRE]);
        sums[k % 2] = fma(above * above, share[k], sums[k % 2]);
    }
    return fma(sums[0], (floatN)WEIGHT_OF(0), sums[1]);
}

INLINE floatN mean_around(FIELD(samples), int column, int row)
{
    NINE(v, samples);
    return ((v[0] + v[1] + v[2]) + (v[3] + v[4] + v[5]) + (v[6] + v[7] + v[8])) * (1.0f / 9);
}

// Sums over a cell's links. Each pair is for the diagonal ones and the straight ones.
typedef struct {
    floatN squared_drops[2], climbs[2], past_talus[2];
} slopes;

INLINE slopes slopes_of(const floatN *h, floatN talus)
{
    slopes sums = {{0.0f, 0.0f}, {0.0f, 0.0f}, {0.0f, 0.0f}};
    EACH_NEIGHBOUR (k) {
        floatN down = positive(h[CENTRE] - h[k]);
        floatN climb = positive(h[k] - h[CENTRE]) - down;
        floatN limit = talus * LENGTH_OF(k);
        floatN held = lower(limit, climb > -limit ? climb : -limit);
        sums.squared_drops[k % 2] = fma(down, down, sums.squared_drops[k % 2]);
        sums.climbs[k % 2] += climb;
        sums.past_talus[k % 2] += climb - held;
    }
    return sums;
}

// Water moves over `earlier`, the heights of a step ago: that lag halves a step's reach.
kernel void wear_step(GRID, OUTPUT(worn), OUTPUT(next_shares), OUTPUT(next_debt), OUTPUT(water),
                      FIELD(heights), FIELD(earlier), FIELD(shares), FIELD(debt),
                      FIELD(erodibility), FIELD(steepest), float sea)
{
    EACH_VECTOR;
    floatN rate = LOAD(erodibility);
    floatN talus = LOAD(steepest);
    floatN area = gathered_water(PASS(earlier), PASS(shares), column, row);
    floatN power = rate * sqrt(lower(LARGEST_STREAM, area));
    floatN cutting = power / (1.0f + power);
    floatN creep = lower(0.05f, 0.15f * rate) * 16.0f / (16.0f + area);
    floatN owed = mean_around(PASS(debt), column, row);
    // Lifting a stream's bed would dam it.
    floatN lift = LIFT * 200.0f * owed / (200.0f + area);

    NINE(h, heights);
    slopes sums = slopes_of(h, talus);
    // On a plane this is the slope whichever way it faces, unlike the steepest of eight drops.
    floatN fall = sqrt(0.25f * sums.squared_drops[0] + 0.5f * sums.squared_drops[1]);
    floatN total = fma(sums.squared_drops[0], (floatN)WEIGHT_OF(0), sums.squared_drops[1]);
    STORE(next_shares, share_of(area, total));
    STORE(water, area);
    floatN change = creep * (0.5f * sums.climbs[0] + sums.climbs[1]) - fall * cutting +
                    0.05f * (NEARNESS_OF(0) * sums.past_talus[0] + sums.past_talus[1]);
    // Lifting the shore would leave a step.
    floatN dry = h[CENTRE] - sea;
    change = dry > 0.0f ? maxN(change, -0.5f * dry) : (floatN)0.0f;
    STORE(next_debt, owed * (1.0f - DUE) - change);
    STORE(worn, dry > 0.0f ? h[CENTRE] + (change + lower(lift, 0.02f * dry)) : h[CENTRE]);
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
