// Valley floors. Each river raises its bed by a depth that grows with its area, and the sediment
// rises from there at the least slope at which a stream of that size can still carry it. The
// surface goes on under the hills, and shows wherever it is above the rock.
#include "erosion/lib/rock.cl"

// `cell` is the size of a cell in those of the coarsest level.
kernel void grade_sediment(GRID, OUTPUT(rise), OUTPUT(low), FIELD(heights), FIELD(ground),
                           FIELD(area), FIELD(relief), FIELD(strength), FIELD(deposition),
                           float cell, float sea)
{
    EACH_VECTOR;
    floatN size = powN(maxN(LOAD(area) * cell * cell, 0.3f), 0.33f);
    floatN amount = supply_of(LOAD(deposition), LOAD(strength));
    floatN scale = positive(LOAD(relief));
    // Young land may be high and yet level, and a steep grade would bury it.
    floatN grade = mixN(0.001f, 0.005f, maturity_of(LOAD(strength)));
    STORE(rise, grade * amount * scale * cell / size);
    // Rills carry all that they get, so their surface lies under the rock.
    floatN depth = scale * (0.004f * amount * size - 0.2f / (size * size));
    // What has filled a hollow in young land is sediment from side to side.
    floatN filling = unit((LOAD(heights) - LOAD(ground)) / (0.03f * scale + 1e-6f));
    depth = maxN(
        depth, mixN(depth, 0.01f * amount * scale, filling * (1.0f - maturity_of(LOAD(strength)))));
    STORE(low, LOAD(heights) + minN(depth, LOAD(heights) - sea));
}

// Moves sediment between covered cells only, which levels plains and spreads what a tributary
// brings into a fan at its mouth.
kernel void spread_sediment(GRID, OUTPUT(spread), FIELD(surface), FIELD(rock))
{
    EACH_VECTOR;
    AROUND(top, surface);
    AROUND(bed, rock);
    floatN own = positive(top[CENTRE] - bed[CENTRE]);
    floatN change = 0.0f;
    EACH_NEIGHBOUR (k) {
        floatN theirs = positive(top[k] - bed[k]);
        floatN flux = clampN(top[k] - top[CENTRE], -own, theirs) * (k % 2 ? 0.125f : 0.0625f);
        change += ((own > 0.0f) & (theirs > 0.0f)) ? flux : (floatN)0.0f;
    }
    STORE(spread, top[CENTRE] + change);
}

kernel void smooth_surface(GRID, OUTPUT(smooth), FIELD(surface))
{
    EACH_VECTOR;
    AROUND(h, surface);
    floatN change = 0.0f;
    EACH_NEIGHBOUR (k) {
        floatN difference = is_void(h[k]) ? (floatN)0.0f : h[k] - h[CENTRE];
        change += difference * (k % 2 ? 0.125f : 0.0625f);
    }
    STORE(smooth, h[CENTRE] + change);
}

kernel void bury(GRID, OUTPUT(heights), FIELD(rock), FIELD(surface), FIELD(ground), float sea)
{
    EACH_VECTOR;
    // Sediment thins out towards the shore.
    floatN top = minN(LOAD(surface), LOAD(rock) + (LOAD(ground) - sea));
    floatN buried = top > LOAD(rock) ? top : LOAD(rock);
    STORE(heights, keep_coast(buried, LOAD(ground), sea));
}

kernel void finish(GRID, OUTPUT(result), OUTPUT(wear), OUTPUT(sediment), FIELD(input),
                   FIELD(ground), FIELD(rock), FIELD(heights), FIELD(strength), FIELD(mask),
                   float sea)
{
    EACH_VECTOR;
    floatN before = LOAD(input);
    floatN height = LOAD(heights);
    // Draining does not scale with strength, so the weakest erosion fades in as a whole.
    floatN amount = unit(LOAD(mask)) * unit(10.0f * LOAD(strength));
    amount = LOAD(ground) > sea ? amount : (floatN)0.0f;
    floatN nothing = is_void(before) ? before : (floatN)0.0f;
    STORE(result, amount > 0.0f ? mixN(before, height, amount) : before);
    STORE(wear, nothing + amount * positive(LOAD(ground) - minN(LOAD(rock), height)));
    STORE(sediment, nothing + amount * positive(height - LOAD(rock)));
}
