// A step of stream-power erosion with sliding and creep, after Schott and others 2024. Water moves
// one cell a step, to all lower neighbours in proportion to slope squared. Lengths are in cells.
#include "erosion/lib/rock.cl"

// Streams larger than this, in cells, belong to a coarser level and cut no faster here.
#define LARGEST_STREAM 256.0f

// Without this, gullies would favour the axes over the diagonals.
#define PREFERENCE(k) ((k) % 2 ? 1.0f : 1.25f)

// The water that leaves a cell for each unit of squared drop.
kernel void share_water(GRID, OUTPUT(shares), FIELD(heights), FIELD(water), float4 nearness)
{
    EACH_VECTOR;
    AROUND(h, heights);
    floatN total = 0.0f;
    EACH_NEIGHBOUR (k) {
        floatN drop = positive(h[CENTRE] - h[k]) * OF_LINK(nearness, k);
        total = fma(drop * PREFERENCE(k), drop, total);
    }
    floatN amount = minN(positive(LOAD(water)), 4 * LARGEST_STREAM);
    STORE(shares, total > 1e-16f ? amount / total : (floatN)0.0f);
}

kernel void wear(GRID, OUTPUT(worn), OUTPUT(water), FIELD(heights), FIELD(shares), FIELD(rain),
                 FIELD(erodibility), FIELD(steepest), float4 nearness, float cell)
{
    EACH_VECTOR;
    AROUND(h, heights);
    AROUND(share, shares);
    floatN holds = LOAD(steepest) * cell;
    floatN area = positive(LOAD(rain));
    floatN squares = 0.0f;
    floatN slide = 0.0f;
    floatN bend = 0.0f;
    EACH_NEIGHBOUR (k) {
        floatN climb = (h[k] - h[CENTRE]) * OF_LINK(nearness, k);
        floatN up = positive(climb);
        floatN down = positive(-climb);
        area = fma(up * PREFERENCE(k) * up, share[k], area);
        squares = fma(down, down, squares);
        slide += positive(up - holds) - positive(down - holds);
        bend += (up - down) * OF_LINK(nearness, k);
    }
    // On a plane this is the slope whichever way it faces, unlike the steepest of eight drops.
    floatN fall = sqrt(0.5f * squares);
    floatN rate = LOAD(erodibility);
    floatN power = rate * sqrt(minN(area, LARGEST_STREAM));
    floatN creep = minN(0.15f * rate, 0.05f) * 16.0f / (16.0f + area);
    // The shortest link sets how much a step may change and stay stable.
    floatN change = creep * bend + 0.05f * slide - fall * power / (1.0f + power);
    STORE(worn, h[CENTRE] + nearness.w * change);
    STORE(water, area);
}
