// The coarsest level: rivers take the profile that a range reaches when erosion balances uplift,
// slope = (1 + deposition) * uplift / (erodibility * area^CONCAVITY), after Yuan and others 2019.
#include "erosion/lib/rock.cl"

// Above that of real rivers, because the finer levels and the sediment straighten the profile.
#define CONCAVITY 0.65f

// Pits that are deep enough to hold a lake.
kernel void find_sinks(GRID, OUTPUT(sinks), FIELD(ground), FIELD(filled), float least_depth)
{
    EACH_VECTOR;
    AROUND(h, ground);
    intN is_sink = LOAD(filled) - h[CENTRE] > least_depth;
    EACH_NEIGHBOUR (k) {
        is_sink &= h[k] >= h[CENTRE];
    }
    STORE(sinks, is_sink ? (floatN)1.0f : (floatN)0.0f);
}

// `span` holds the lowest and the highest ground. High ground is taken to rise fastest.
kernel void start_trunks(GRID, OUTPUT(heights), OUTPUT(relief), OUTPUT(uplift), FIELD(filled),
                         float2 span, uint seed)
{
    EACH_VECTOR;
    floatN above = LOAD(filled) - span.x;
    STORE(relief, above);
    STORE(uplift, 0.187f * (above + 0.1f * (span.y - span.x)) *
                      exp2N(0.5f * rock_noise(seed + 1, column, row, 4.0f)));
    STORE(heights, LOAD(filled) + 0.08f * above * rock_noise(seed, column, row, 4.0f));
}

kernel void grade_rivers(GRID, OUTPUT(rise), OUTPUT(low), OUTPUT(high), INTEGERS(receivers),
                         FIELD(area), FIELD(uplift), FIELD(relief), FIELD(lakes), FIELD(strength),
                         FIELD(hardness), FIELD(deposition), float2 span, float4 lengths,
                         float talus, uint seed)
{
    EACH_VECTOR;
    intN step = LOAD_INTEGERS(receivers) - (INDEX(receivers, column, row) + LANE_INDEX);
    step = as_intN(abs(step));
    floatN link = step == PITCH(receivers) ? (floatN)lengths.y : (floatN)lengths.z;
    link = step == 1 ? (floatN)lengths.x : link;
    floatN cells = maxN(LOAD(area), 0.05f);
    floatN above = LOAD(relief);
    floatN softness = softness_of(LOAD(hardness)) * maxN(strength_of(LOAD(strength)), 1.0f);
    floatN steepness = (1.0f + unit(LOAD(deposition))) * LOAD(uplift);
    STORE(rise, link * minN(steepness * powN(cells, -CONCAVITY) / sqrt(softness), 0.8f * talus));

    // Large rivers leave the border at the lowest level, as if they had come from beyond it.
    floatN mouth = !is_inner(grid, column, row) ? above * 15.0f / (cells + 15.0f) : above;
    // Ridges may stand a little above the input, since finer levels wear them down.
    floatN peak = above * (1.3f + 0.1f * rock_noise(seed, column, row, 4.0f));
    floatN top = span.x + (step == 0 ? mouth : peak);
    // No river may cut into a lake's catchment below its water, or it would drain the lake.
    STORE(low, step == 0 ? top : maxN(span.x, minN(LOAD(lakes), minN(span.x + above, top))));
    STORE(high, top);
}

// Going only halfway lets divides move, and averages the random receivers.
kernel void approach(GRID, OUTPUT(heights), FIELD(graded))
{
    EACH_VECTOR;
    STORE(heights, 0.5f * (LOAD(heights) + LOAD(graded)));
}

// The outlet of a hollow is cut part of the way down, and its floor rises to meet it.
kernel void grade_hollows(GRID, OUTPUT(rise), OUTPUT(low), FIELD(ground), FIELD(filled),
                          FIELD(breached), FIELD(relief), FIELD(deposition))
{
    EACH_VECTOR;
    floatN buried = 0.2f + 0.7f * unit(LOAD(deposition));
    STORE(rise, 0.0005f * LOAD(relief));
    STORE(low, minN(LOAD(ground), mixN(LOAD(breached), LOAD(filled), buried)));
}

// Widens what was cut into the ground by a cell, so that an outlet is a valley and not a slot.
kernel void flare_outlets(GRID, OUTPUT(flared), FIELD(heights), FIELD(ground))
{
    EACH_VECTOR;
    AROUND(top, ground);
    AROUND(bed, heights);
    floatN cut = bank_cut(top, bed, 0.66f, 0.56f);
    STORE(flared, cut > 0.0f ? minN(bed[CENTRE], top[CENTRE] - cut) : bed[CENTRE]);
}

kernel void finish_trunks(GRID, OUTPUT(heights), FIELD(young), FIELD(ground), FIELD(strength),
                          float sea)
{
    EACH_VECTOR;
    floatN height = mixN(LOAD(young), LOAD(heights), maturity_of(LOAD(strength)));
    STORE(heights, keep_coast(height, LOAD(ground), sea));
}
