// The coarsest level: rivers take the graded profile slope = steepness / area^CONCAVITY,
// which a range reaches when erosion balances uplift. Steepness follows the height of the input.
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

// `span` holds the lowest and the highest ground.
kernel void start_trunks(GRID, OUTPUT(heights), OUTPUT(relief), FIELD(filled), float2 span,
                         uint seed)
{
    EACH_VECTOR;
    floatN above = LOAD(filled) - span.x;
    STORE(relief, above);
    STORE(heights, LOAD(filled) + 0.08f * above * rock_noise(seed, column, row, 4.0f));
}

kernel void grade_rivers(GRID, OUTPUT(rise), OUTPUT(low), OUTPUT(high), INTEGERS(receivers),
                         FIELD(area), FIELD(relief), FIELD(lakes), FIELD(strength), FIELD(hardness),
                         float2 span, float4 lengths, float talus, uint seed)
{
    EACH_VECTOR;
    intN step = LOAD_INTEGERS(receivers) - (INDEX(receivers, column, row) + LANE_INDEX);
    step = step < 0 ? -step : step;
    floatN link = step == PITCH(receivers) ? (floatN)lengths.y : (floatN)lengths.z;
    link = step == 1 ? (floatN)lengths.x : link;
    floatN cells = maxN(LOAD(area), 0.05f);
    floatN above = LOAD(relief);
    floatN softness = softness_of(LOAD(hardness)) * maxN(strength_of(LOAD(strength)), 1.0f);
    floatN steepness = 0.28f * (above + 0.1f * (span.y - span.x)) *
                       exp2N(0.5f * rock_noise(seed + 1, column, row, 4.0f));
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

kernel void finish_trunks(GRID, OUTPUT(heights), FIELD(ground), FIELD(strength), float sea)
{
    EACH_VECTOR;
    floatN amount = unit(LOAD(strength));
    floatN height = mixN(LOAD(ground), LOAD(heights), amount * amount);
    STORE(heights, keep_coast(height, LOAD(ground), sea));
}
