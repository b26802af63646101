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

// Some hillsides are smooth and others all crags and gullies, and they are the same on each level.
// `cell` is the size of a cell in those of the coarsest.
kernel void vary_gullies(GRID, OUTPUT(depth), float usual, float contrast, float cell, int margin,
                         uint seed)
{
    EACH_VECTOR;
    floatN bare = smoothN(0.65f + rock_noise(seed + 8, column - margin, row - margin, 3.0f / cell));
    STORE(depth, usual * mixN(1.0f, mixN(0.4f, 1.2f, bare), contrast));
}

// Adds to the parent's heights what the ground has gained in detail, and roughness for gullies to
// start from. Both fade on gentle slopes, so that valley floors stay smooth.
kernel void add_detail(GRID, OUTPUT(heights), OUTPUT(target), FIELD(parent), FIELD(parent_ground),
                       FIELD(ground), FIELD(strength), FIELD(gullies), float2 spacing,
                       float roughness, float sea, uint seed)
{
    EACH_VECTOR;
    AROUND(h, parent);
    float cell = sqrt(spacing.x * spacing.y);
    floatN slope = unit(slope_of(h, spacing));
    // Crests are level but should not be smooth, and interpolation has rounded them off.
    floatN crest = positive(h[CENTRE] - 0.25f * ((h[1] + h[7]) + (h[3] + h[5])));
    slope += 4.0f * crest / cell;
    floatN amount = unit(LOAD(strength));
    // Where the land has changed by more than a detail's size, some of the detail has gone with it.
    floatN detail = LOAD(ground) - LOAD(parent_ground);
    floatN change = absN(h[CENTRE] - LOAD(parent_ground));
    floatN erased = maxN(maturity_of(amount), amount * unit(change / cell));
    floatN left = clampN(detail * unit(slope / 0.3f), -0.3f * slope * cell, 0.3f * slope * cell);
    floatN base =
        h[CENTRE] + mixN(detail, left, erased) + unit(LOAD(gullies)) * erased * 0.3f * crest;
    base = is_void(base) ? LOAD(ground) : base;
    floatN grain = unit_random(hash_cell(seed, column + LANE_INDEX, (intN)row)) - 0.5f;
    floatN bumps = 0.25f * grain + 0.6f * rock_noise(seed + 1, column, row, 3.5f);
    floatN size = LOAD(gullies) * roughness * maxN(amount, erased) * minN(slope, 0.6f) * cell;
    STORE(target, keep_coast(base, LOAD(ground), sea));
    STORE(heights, keep_coast(base + size * bumps, LOAD(ground), sea));
}

// How fast each cell wears in a step, and the steepest slope that it holds.
kernel void weigh_rock(GRID, OUTPUT(erodibility), OUTPUT(steepest), FIELD(strength),
                       FIELD(hardness), FIELD(gullies), float rate, float talus, uint seed)
{
    EACH_VECTOR;
    floatN softness = softness_of(LOAD(hardness));
    floatN vigour = strength_of(LOAD(strength));
    floatN patches = 1.0f * rock_noise(seed + 2, column, row, 5.3f) +
                     0.8f * rock_noise(seed + 5, column, row, 30.0f);
    STORE(erodibility, rate * LOAD(gullies) * vigour * softness * exp2N(patches));
    floatN stands = talus * (1.0f - 0.3f * rock_noise(seed + 3, column, row, 19.0f));
    STORE(steepest, stands / sqrt(softness * clampN(vigour, 1e-6f, 1.0f)));
}
