#include "hydrology/lib/cells.cl"

kernel void fill_depth(GRID, OUTPUT(result), OUTPUT(depth), FIELD(input), FIELD(drained),
                       FIELD(mask))
{
    EACH_VECTOR;
    floatN before = LOAD(input);
    floatN changed = LOAD(drained);
    floatN after =
        changed == before ? before : mixN(before, changed, minN(positive(LOAD(mask)), 1.0f));
    STORE(result, after);
    STORE(depth, absN(after - before));
}

// `value` times `scale` where there is ground, and a void elsewhere.
kernel void on_ground(GRID, OUTPUT(result), FIELD(value), FIELD(more), FIELD(heights), float scale)
{
    EACH_VECTOR;
    floatN sum = (positive(LOAD(value)) + LOAD(more)) * scale;
    STORE(result, is_void(LOAD(heights)) ? (floatN)NO_DATA : sum);
}

INLINE floatN share_weight(floatN from, floatN to, float nearness)
{
    floatN slope = (from - to) * nearness;
    return slope > 1e-9f ? slope : (floatN)0.0f;
}

// The part of a cell's water that goes with each unit of slope: 0 at outlets and on flats.
kernel void find_shares(GRID, OUTPUT(shares), FIELD(filled), INTEGERS(receivers), float4 nearness)
{
    EACH_VECTOR;
    AROUND(h, filled);
    floatN total = 0.0f;
    EACH_NEIGHBOUR (k) {
        total += share_weight(h[CENTRE], h[k], OF_LINK(nearness, k));
    }
    intN drains = LOAD_INTEGERS(receivers) != INDEX(receivers, column, row) + LANE_INDEX;
    STORE(shares, (drains & (total > 0.0f)) ? 1.0f / total : (floatN)0.0f);
}

// Moves the water one cell on, to all lower neighbours. What cannot move stays where it is.
kernel void spread_water(GRID, OUTPUT(arrived), OUTPUT(passed), FIELD(water), FIELD(shares),
                         FIELD(filled), float4 nearness, int is_first)
{
    EACH_VECTOR;
    AROUND(h, filled);
    AROUND(amounts, water);
    AROUND(parts, shares);
    floatN own = positive(amounts[CENTRE]);
    floatN leaving = parts[CENTRE] > 0.0f ? own : (floatN)0.0f;
    floatN sum = own - leaving;
    EACH_NEIGHBOUR (k) {
        floatN part = parts[k] * share_weight(h[k], h[CENTRE], OF_LINK(nearness, k));
        sum += part > 0.0f ? part * positive(amounts[k]) : (floatN)0.0f;
    }
    STORE(arrived, sum);
    STORE(passed, is_first ? leaving : LOAD(passed) + leaving);
}

// ln(area per metre of contour / slope).
kernel void wetness(GRID, OUTPUT(result), FIELD(area), FIELD(heights), float2 spacing)
{
    EACH_VECTOR;
    AROUND(h, heights);
    EACH_NEIGHBOUR (k) {
        h[k] = is_void(h[k]) ? h[CENTRE] : h[k];
    }
    intN x = column + LANE_INDEX;
    floatN across = ((x == 0) | (x == COLUMNS - 1)) ? (floatN)spacing.x : (floatN)(2 * spacing.x);
    float down = row == 0 || row == ROWS - 1 ? spacing.y : 2 * spacing.y;
    floatN slope = maxN(hypotN((h[5] - h[3]) / across, (h[7] - h[1]) / down), 0.001f);
    floatN ratio = LOAD(area) / (sqrt(spacing.x * spacing.y) * slope);
    STORE(result, 0.693147182f * log2N(maxN(ratio, 1e-6f)));
}
