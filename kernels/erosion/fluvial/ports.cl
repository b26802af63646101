// From the last level of `erode` or `amplify` to their ports.
#include "erosion/fluvial/lib/land.cl"
#include "lib/position.cl"
#include "lib/stretch.cl"

kernel void give_erosion(GRID, OUTPUT(result), OUTPUT(wear), OUTPUT(sediment), FIELD(input),
                         FIELD(ground), FIELD(heights), FIELD(laid), FIELD(strength), FIELD(mask),
                         float sea)
{
    EACH_VECTOR;
    floatN before = LOAD(input);
    // Draining does not scale with strength, so the weakest erosion fades in as a whole.
    floatN amount = unit(LOAD(mask)) * unit(10.0f * LOAD(strength));
    amount = LOAD(ground) > sea ? amount : (floatN)0.0f;
    floatN nothing = is_void(before) ? before : (floatN)0.0f;
    floatN depth = positive(LOAD(laid));
    STORE(result, amount > 0.0f ? mixN(before, LOAD(heights), amount) : before);
    STORE(wear, nothing + amount * positive(LOAD(ground) - (LOAD(heights) - depth)));
    STORE(sediment, nothing + amount * depth);
}

// Over the last eighth of the radius.
kernel void fade_to_rim(GRID, POSITIONS, OUTPUT(result), FIELD(inside), FIELD(outside),
                        long2 center, float radius)
{
    EACH_VECTOR;
    floatN away = hypotN(to_metres(POSITION_X - center.x), to_metres(POSITION_Y - center.y));
    floatN kept = smoothN(8.0f - 8.0f * away / radius);
    floatN faded = kept > 0.0f ? mixN(LOAD(outside), LOAD(inside), kept) : LOAD(outside);
    STORE(result, kept < 1.0f ? faded : LOAD(inside));
}

// `amplify` interpolates its last level. Of the input's detail that this lacks, `dropped` is left
// out at full strength.
kernel void rebuild_heights(GRID, OUTPUT(heights), FIELD(input), FIELD(change), FIELD(ground),
                            FIELD(strength), float dropped, float sea)
{
    EACH_VECTOR;
    floatN before = LOAD(input);
    floatN amount = unit(LOAD(strength));
    floatN added = or_else(LOAD(change), 0.0f);
    floatN detail = clampN(or_else(before - LOAD(ground), 0.0f), -absN(added), absN(added));
    STORE(heights, keep_coast(before + (added - dropped * amount * amount * detail), before, sea));
}

kernel void give_flow(GRID, OUTPUT(flow), FIELD(water), FIELD(inherited), FIELD(input),
                      FIELD(stretch), float cell_area)
{
    EACH_VECTOR;
    floatN area =
        maxN(positive(LOAD(water)) * cell_area * STRETCH_AREA(stretch), positive(LOAD(inherited)));
    STORE(flow, is_void(LOAD(input)) ? LOAD(input) : area);
}

kernel void count_cells(GRID, OUTPUT(water), FIELD(flow), FIELD(scales), float cell_area)
{
    EACH_VECTOR;
    STORE(water, lower(1e12f, positive(LOAD(flow)) / (cell_area * SCALE * SCALE)));
}
