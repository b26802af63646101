// What water and weather do to each level of `refine`. The wear is the stream power of `amplify`,
// in fewer steps, and measured against the water of the last level so that it suits any scale.
#include "erosion/fluvial/lib/grain.cl"
#include "erosion/fluvial/lib/water.cl"
#include "lib/pairs.cl"
#include "refine/lib/level.cl"

// Any more cells would only cost precision.
#define MOST_WATER 1e5f
// Soil heals the rills on gentler slopes than the first, and none on steeper than the second.
#define FIRST_RILLS 0.2f
#define FULL_RILLS 0.9f
// The share of a spring that wears its own cell. With all of it rills favour the diagonals, and
// with none the axes.
#define AT_SOURCE 0.55f
// The share of the way to the mean of its neighbours that loose ground moves in a step.
#define CREEP 0.8f
// Ground is a floor below this share of the slope around it, and none at twice that.
#define FLOOR_SLOPE 0.25f
// Ledges begin at the first slope, and have their full height at the second.
#define FIRST_LEDGES 0.15f
#define FULL_LEDGES 0.65f
// A diagonal wave is shorter than one along an axis, and so is lower in ground with no grain.
#define DIAGONAL_BUMPS 0.45f
// Steeper ground is no rougher.
#define ROUGHEST_SLOPE 1.5f
// In cells: how far beds run between folds, and between outcrops.
#define FOLD_WAVELENGTH 9.0f
#define OUTCROP_WAVELENGTH 13.0f
// A level's share in the broad slope. With more, rough rock would be steeper, and so rougher still.
#define NEW_SLOPE 0.3f

// `values` has a margin of one.
INLINE void read_inner_nine(FIELD(values), int column, int row, floatN *nine)
{
#pragma unroll
    for (int k = 0; k < 9; k++) {
        nine[k] = LOAD_AT(values, column + k % 3, row + k / 3);
    }
}

// The bell-shaped mean of the nine, over the cell. It has no favoured direction.
INLINE floatN round_bend_of(const floatN *h)
{
    floatN sum = 0.0f;
    EACH_NEIGHBOUR (k) {
        sum += (h[k] - h[CENTRE]) * (k % 2 ? 0.125f : 0.0625f);
    }
    return known(sum);
}

// The mean steepness over 5x5 cells. `heights` has a margin of three.
kernel void find_broad_slopes(GRID, OUTPUT(slopes), FIELD(heights), float per_cell)
{
    EACH_VECTOR;
    floatN sum = 0.0f;
    for (int i = 0; i < 25; i++) {
        int x = i % 5, y = i / 5;
        floatN h[9];
        read_inner_nine(PASS(heights), column + x, row + y, h);
        sum += steepness_of(h) * (float)((x < 3 ? x + 1 : 5 - x) * (y < 3 ? y + 1 : 5 - y));
    }
    STORE(slopes, sum * (per_cell / 81));
}

INLINE place place_in(int2 corner, int column, int row)
{
    return place_of((int4)(corner.x, corner.y, 0, 0), column, row);
}

// From 0 to 5, with a mean of 1.
INLINE floatN spring_at(uint seed, place at)
{
    floatN draw = white_at(seed, at) + 0.5f;
    return 5.0f * ((draw * draw) * (draw * draw));
}

// What loose ground gains: floors lose all their bends, and other slopes those below `faint`.
INLINE floatN creep_of(const floatN *h, floatN faint, floatN floor_share)
{
    floatN bend = CREEP * round_bend_of(h);
    return mixN(clampN(bend, -faint, faint), bend, floor_share);
}

// `heights`, `earlier` and `shares` have a margin of one. Water moves over `earlier`, the heights
// of a step ago; the first step has constant `shares`, and takes the parent's water. `retreat` and
// `spared` are for hills and for mountains.
kernel void weather_step(GRID, OUTPUT(worn), OUTPUT(next_shares), OUTPUT(water), OUTPUT(slopes),
                         FIELD(heights), FIELD(earlier), FIELD(shares), FIELD(parent_water),
                         FIELD(broad_slopes), float per_cell, float2 retreat, float2 spared,
                         float faint_bends, float springs, int2 corner, uint seed)
{
    EACH_VECTOR;
    quartet nearness = {1.0f, 1.0f, 0.70710678f, 1.0f};
    floatN h[9];
    read_inner_nine(PASS(heights), column, row, h);
    floatN steepness = steepness_of(h), broad = known(LOAD(broad_slopes));
    STORE(slopes, steepness * per_cell);
    // Four times the cells drain through twice as many.
    floatN inherited = 2.0f * clampN(known(LOAD(parent_water)), 1.0f, MOST_WATER), area = inherited;
    floatN welling = 0.0f;
    if (PITCH(shares)) {
        floatN before[9], share[9];
        read_inner_nine(PASS(earlier), column, row, before);
        read_inner_nine(PASS(shares), column, row, share);
        area = 1.0f + positive(inflow_of(before, share, nearness));
    } else {
        floatN rilled = smoothN((broad - FIRST_RILLS) / (FULL_RILLS - FIRST_RILLS));
        welling = mixN(1.0f, spring_at(seed, place_in(corner, column, row)), springs * rilled);
        area *= mixN(1.0f, welling, AT_SOURCE);
    }
    STORE(water, area);
    STORE(next_shares, share_of(PITCH(shares) ? area : welling * inherited, h, nearness));

    floatN mountain = mountain_share(broad);
    floatN usual = mixN(retreat.x, retreat.y, mountain), power = usual * sqrt(area / inherited);
    floatN undone = mixN(spared.x, spared.y, mountain) * usual / (1.0f + usual);
    floatN wear = fall_of(h, nearness) * positive(power / (1.0f + power) - undone);
    floatN floor_share = smoothN(2.0f - steepness * per_cell / (FLOOR_SLOPE * broad + 1e-9f));
    floatN creep = creep_of(h, faint_bends * mountain * steepness, floor_share);
    STORE(worn, h[CENTRE] + ((creep + pit_depth(h)) - wear));
}

// From -1 to 1, and new at each whole number.
INLINE floatN beds_at(uint seed, floatN depth)
{
    floatN bed = floorN(depth) + 0.0f;
    floatN below = unit_random(hash_mix(hash_mix(as_uintN(bed)) + seed));
    floatN above = unit_random(hash_mix(hash_mix(as_uintN(bed + 1.0f)) + seed));
    return 2.0f * mixN(below, above, depth - bed) - 1.0f;
}

// Has a mean of 0 over each four cells.
INLINE floatN bumps_at(uint seed, place at)
{
    uintN bits = hash_cell(seed, as_intN(at.column >> 1), as_intN(at.row >> 1));
    floatN east = to_floatN(as_intN(at.column & 1u) * 2 - 1);
    floatN south = to_floatN(as_intN(at.row & 1u) * 2 - 1);
    return east * even_noise(bits, 0) + south * even_noise(bits, 1) +
           DIAGONAL_BUMPS * east * south * even_noise(bits, 2);
}

// Adds bumps, and ledges that follow folded beds. Both are in metres at a slope of 1, on soil and
// on bare rock.
kernel void roughen_ground(GRID, OUTPUT(result), OUTPUT(next_broad), FIELD(heights), FIELD(slopes),
                           FIELD(broad_slopes), float2 bumps, float2 ledges, float least_slope,
                           float per_bed, int2 corner, uint seed)
{
    EACH_VECTOR;
    place at = place_in(corner, column, row);
    floatN own = LOAD(heights), slope = minN(LOAD(slopes), ROUGHEST_SLOPE);
    floatN broad = known(LOAD(broad_slopes)), bare = bareness(broad);
    floatN bed = beds_at(seed, known(own * per_bed) + noise_at(seed + 1, at, FOLD_WAVELENGTH));
    // A bank in gentle land has none.
    floatN steep =
        smoothN((minN(slope, 1.5f * broad) - FIRST_LEDGES) / (FULL_LEDGES - FIRST_LEDGES));
    floatN outcrop = steep * positive(1.0f + noise_at(seed + 2, at, OUTCROP_WAVELENGTH));
    floatN ledge = mixN(ledges.x, ledges.y, bare) * slope * outcrop * bed;
    floatN bump = mixN(bumps.x, bumps.y, bare) * (slope + least_slope) * bumps_at(seed + 3, at);
    STORE(result, own + (ledge + bump));
    STORE(next_broad, mixN(broad, slope, NEW_SLOPE));
}

// How far each of `coarse` lies above the mean of its four.
kernel void find_shortfalls(GRID, OUTPUT(shortfalls), FIELD(coarse), FIELD(fine))
{
    EACH_VECTOR;
    floatN sum = 0.0f;
#pragma unroll
    for (int y = 0; y < 2; y++) {
        floatN west, east;
        load_pairs(PASS(fine), 2 * COLUMNS, 2 * column, 2 * row + y, &west, &east);
        sum += (LOAD(coarse) - west) + (LOAD(coarse) - east);
    }
    STORE(shortfalls, known(0.25f * sum));
}

// Lifts the land by what was worn away, smoothly. `shortfalls` has a margin of one.
kernel void restore_means(GRID, OUTPUT(result), FIELD(fine), FIELD(shortfalls))
{
    EACH_VECTOR;
    floatN lack[9];
    read_inner_nine(PASS(shortfalls), column, row, lack);
#pragma unroll
    for (int y = 0; y < 2; y++) {
        floatN lift[3], west, east;
#pragma unroll
        for (int x = 0; x < 3; x++) {
            lift[x] = lack[3 + x] + (lack[6 + x] - lack[x]) * (y ? 0.125f : -0.125f);
        }
        floatN tilt = 0.125f * (lift[2] - lift[0]);
        load_pairs(PASS(fine), 2 * COLUMNS, 2 * column, 2 * row + y, &west, &east);
        store_pairs(PASS(result), 2 * COLUMNS, 2 * column, 2 * row + y, west + (lift[1] - tilt),
                    east + (lift[1] + tilt));
    }
}
