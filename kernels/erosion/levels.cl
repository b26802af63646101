// Starting a level from the one above it.
#include "erosion/lib/rock.cl"

// The ground to erode, with the sea as a level floor.
kernel void lay_ground(GRID, OUTPUT(ground), FIELD(input), FIELD(uplift), float sea)
{
    EACH_VECTOR;
    STORE(ground, maxN(LOAD(input) + positive(LOAD(uplift)), sea));
}

kernel void mark_outlets(GRID, OUTPUT(outlets), FIELD(ground), FIELD(sinks), float sea)
{
    EACH_VECTOR;
    STORE(outlets, LOAD(ground) <= sea ? (floatN)1.0f : LOAD(sinks));
}

// Adds to the parent's heights what the ground has gained in detail, and roughness for gullies to
// start from. Both fade on gentle slopes, so that valley floors stay smooth.
kernel void add_detail(GRID, OUTPUT(heights), OUTPUT(target), FIELD(parent), FIELD(parent_ground),
                       FIELD(ground), FIELD(strength), float2 spacing, float roughness, float sea,
                       uint seed)
{
    EACH_VECTOR;
    AROUND(h, parent);
    floatN slope = unit(hypotN((h[5] - h[3]) / (2 * spacing.x), (h[7] - h[1]) / (2 * spacing.y)));
    // Crests are level but should not be smooth, and interpolation has rounded them off.
    floatN crest = positive(h[CENTRE] - 0.25f * ((h[1] + h[7]) + (h[3] + h[5])));
    slope += 4.0f * crest / sqrt(spacing.x * spacing.y);
    floatN amount = unit(LOAD(strength));
    floatN kept = mixN(1.0f, unit(slope / 0.3f), amount * amount);
    floatN base = h[CENTRE] + kept * (LOAD(ground) - LOAD(parent_ground));
    base += amount * amount * 0.3f * crest;
    base = is_void(base) ? LOAD(ground) : base;
    floatN grain = unit_random(hash_cell(seed, column + LANE_INDEX, (intN)row)) - 0.5f;
    floatN bumps = 0.25f * grain + 0.6f * rock_noise(seed + 1, column, row, 3.5f);
    floatN size = roughness * amount * minN(slope, 0.6f) * sqrt(spacing.x * spacing.y);
    STORE(target, keep_coast(base, LOAD(ground), sea));
    STORE(heights, keep_coast(base + size * bumps, LOAD(ground), sea));
}

// How fast each cell wears in a step, and the steepest slope that it holds.
kernel void weigh_rock(GRID, OUTPUT(erodibility), OUTPUT(steepest), FIELD(strength),
                       FIELD(hardness), float rate, float talus, uint seed)
{
    EACH_VECTOR;
    floatN softness = softness_of(LOAD(hardness));
    floatN vigour = strength_of(LOAD(strength));
    floatN patches = 1.0f * rock_noise(seed + 2, column, row, 5.3f) +
                     0.8f * rock_noise(seed + 5, column, row, 30.0f);
    STORE(erodibility, rate * vigour * softness * exp2N(patches));
    floatN stands = talus * (1.0f - 0.3f * rock_noise(seed + 3, column, row, 19.0f));
    STORE(steepest, stands / sqrt(softness * clampN(vigour, 1e-6f, 1.0f)));
}
