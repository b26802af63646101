// Passing from one level of `amplify` to the next, and from the last to its ports.
#include "erosion/lib/bounded.cl"

// Catmull-Rom's spline a quarter of a cell from `own`, towards `near`.
INLINE floatN quarter_towards(floatN far, floatN near, floatN own, floatN behind)
{
    floatN sum = fma(behind - own, (floatN)-0.0703125f, (far - own) * -0.0234375f);
    return own + fma(near - own, (floatN)0.2265625f, sum);
}

INLINE floatN mean_of_data(FIELD(from), int column, int row)
{
    floatN sum = 0.0f;
    floatN count = 0.0f;
    for (int i = 0; i < 25; i++) {
        floatN value = LOAD_AT(from, column + i % 5, row + i / 5);
        sum += is_void(value) ? (floatN)0.0f : value;
        count += is_void(value) ? (floatN)0.0f : (floatN)1.0f;
    }
    return sum / count;
}

INLINE void store_pairs(OUTPUT(fine), int columns, int column, int row, floatN west, floatN east)
{
    floatN first = west;
    floatN second = east;
#if LANES > 1
    first.even = west.lo;
    first.odd = east.lo;
    second.even = west.hi;
    second.odd = east.hi;
#endif
    STORE_AT(fine, column, row, first);
    if (column + LANES < columns) {
        STORE_AT(fine, column + LANES, row, second);
    }
}

// Four cells for each of `coarse`, which has a margin of two. Near voids they are the mean of the
// data around if it `bridges` them, and otherwise voids.
kernel void split_cells(GRID, OUTPUT(fine), FIELD(coarse), int bridges)
{
    EACH_VECTOR;
    floatN halves[2][5];
#pragma unroll
    for (int x = 0; x < 5; x++) {
        floatN h[5];
#pragma unroll
        for (int y = 0; y < 5; y++) {
            h[y] = LOAD_AT(coarse, column + x, row + y);
        }
        halves[0][x] = quarter_towards(h[0], h[1], h[2], h[3]);
        halves[1][x] = quarter_towards(h[4], h[3], h[2], h[1]);
    }
#pragma unroll
    for (int y = 0; y < 2; y++) {
        const floatN *h = halves[y];
        floatN west = quarter_towards(h[0], h[1], h[2], h[3]);
        floatN east = quarter_towards(h[4], h[3], h[2], h[1]);
        if (bridges && any_lane(is_void(west) | is_void(east))) {
            floatN mean = mean_of_data(PASS(coarse), column, row);
            west = is_void(west) ? mean : west;
            east = is_void(east) ? mean : east;
        }
        store_pairs(PASS(fine), 2 * COLUMNS, 2 * column, 2 * row + y, west, east);
    }
}

// The ground to erode, with the sea as a level floor.
kernel void flood_ground(GRID, OUTPUT(ground), FIELD(input), float sea)
{
    EACH_VECTOR;
    STORE(ground, maxN(LOAD(input), sea));
}

kernel void inherit_water(GRID, OUTPUT(water), FIELD(flow), float cell_area)
{
    EACH_VECTOR;
    STORE(water, lower(1e12f, positive(LOAD(flow)) / cell_area));
}

// Adds to the coarser level's heights what the ground has gained in detail, and roughness for
// gullies to start from. Both fade on gentle slopes, so that valley floors stay smooth.
kernel void refine_heights(GRID, OUTPUT(heights), FIELD(coarse_change), FIELD(coarse_ground),
                           FIELD(ground), FIELD(strength), float cell, float roughness, float sea,
                           int2 corner, uint seed)
{
    EACH_VECTOR;
    floatN h[9];
#pragma unroll
    for (int k = 0; k < 9; k++) {
        h[k] = BESIDE(coarse_ground, k) + BESIDE(coarse_change, k);
    }
    floatN slope = unit(hypotN(h[5] - h[3], h[7] - h[1]) / (2 * cell));
    // Crests are level but should not be smooth, and interpolation has rounded them off.
    floatN crest = positive(h[CENTRE] - 0.25f * ((h[1] + h[7]) + (h[3] + h[5])));
    slope += 4.0f * crest / cell;
    floatN amount = unit(LOAD(strength));
    floatN dropped = amount * amount * (1.0f - unit(slope / 0.3f));
    floatN detail = LOAD(ground) - BESIDE(coarse_ground, CENTRE);
    floatN change = BESIDE(coarse_change, CENTRE);
    change = is_void(change) ? (floatN)0.0f : change;
    change -= is_void(h[CENTRE]) ? (floatN)0.0f : dropped * detail;
    place at = place_of(corner, column, row);
    floatN bumps = 0.25f * (white_at(seed, at) - 0.5f) + 0.6f * noise_at(seed + 1, at, 3.5f);
    change += amount * (amount * 0.3f * crest + roughness * minN(slope, 0.6f) * cell * bumps);
    STORE(heights, keep_dry(LOAD(ground) + change, LOAD(ground), sea));
}

kernel void measure_change(GRID, OUTPUT(change), FIELD(heights), FIELD(ground), float sea)
{
    EACH_VECTOR;
    STORE(change, keep_dry(LOAD(heights), LOAD(ground), sea) - LOAD(ground));
}

// Of the input's detail that the last level lacks, `dropped` is left out at full strength.
kernel void amplified(GRID, OUTPUT(result), OUTPUT(wear), OUTPUT(sediment), FIELD(input),
                      FIELD(change), FIELD(ground), FIELD(plain), FIELD(strength), FIELD(mask),
                      float dropped, float sea)
{
    EACH_VECTOR;
    floatN before = LOAD(input);
    floatN vigour = unit(LOAD(strength));
    floatN offset = LOAD(change) - dropped * vigour * vigour * (before - LOAD(ground));
    floatN rock = keep_dry(before + (is_void(offset) ? (floatN)0.0f : offset), before, sea);
    // Sediment thins out towards the shore.
    floatN depth = lower(positive(LOAD(plain) - rock), before - sea);
    // Draining does not scale with strength, so the weakest erosion fades in as a whole.
    floatN amount = before > sea ? unit(LOAD(mask)) * unit(10.0f * vigour) : (floatN)0.0f;
    floatN nothing = is_void(before) ? before : (floatN)0.0f;
    STORE(result, amount > 0.0f ? mixN(before, rock + depth, amount) : before);
    STORE(wear, nothing + amount * positive(before - rock));
    STORE(sediment, nothing + amount * positive(depth));
}

kernel void amplified_flow(GRID, OUTPUT(flow), FIELD(water), FIELD(inherited), FIELD(input),
                           float cell_area)
{
    EACH_VECTOR;
    floatN area = maxN(positive(LOAD(water)) * cell_area, positive(LOAD(inherited)));
    STORE(flow, is_void(LOAD(input)) ? LOAD(input) : area);
}
