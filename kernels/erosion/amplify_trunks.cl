// The main valleys of `amplify`. Rivers end in the sea, or in the lowest hollow for a long way
// around.
#include "erosion/lib/bounded.cl"

// Streams of 2^this many cells start to cut a valley, and reach their beds.
#define BROOK 3.0f
#define RIVER 7.5f
// The most that rock lies under a bed, as a share of the ground's height above it.
#define BURIED 0.35f

// Streams of more cells than this breach, and in each cell fall this part of the way to their beds.
#define LEAST_BREACHING 6.0f
#define BREACH_FALL 0.15f

// Cheap cells lie along winding lines, which keeps rivers from running straight.
kernel void toll_cells(GRID, OUTPUT(toll), int2 corner, uint seed)
{
    EACH_VECTOR;
    place at = place_of(corner, column, row);
    STORE(toll, exp2N(2.0f * white_at(seed, at) + 9.0f * absN(noise_at(seed, at, 8.0f)) - 3.2f));
}

// The lowest bed that a river could have. In a cell it climbs about `climb` of the way up to the
// ground, so rivers keep to valleys and cross ridges at passes.
kernel void seek_beds(GRID, OUTPUT(next_beds), FIELD(beds), FIELD(ground), FIELD(toll), float climb,
                      float fall)
{
    EACH_VECTOR;
    NINE(bed, beds);
    floatN lowest = bed[CENTRE];
    EACH_NEIGHBOUR (k) {
        floatN rise = fma(positive(LOAD(ground) - bed[k]), (floatN)climb, (floatN)fall);
        lowest = lower(lowest, fma(rise * LOAD(toll), (floatN)LENGTH_OF(k), bed[k]));
    }
    STORE(next_beds, lowest);
}

// The neighbour that each cell drains to.
kernel void choose_ways(GRID, OUTPUT(ways), FIELD(beds), int2 corner, uint seed)
{
    EACH_VECTOR;
    NINE(bed, beds);
    place at = place_of(corner, column, row);
    intN draws = as_intN(hash_cell(seed, as_intN(at.column), as_intN(at.row)));
    floatN best = 0.0f;
    floatN way = (float)CENTRE;
    EACH_NEIGHBOUR (k) {
        // Always taking the steepest would show the grid.
        floatN liking = to_floatN((draws >> 3 * k & 7) + 3) * NEARNESS_OF(k);
        floatN score = (bed[CENTRE] - bed[k]) * liking;
        way = score > best ? (floatN)k : way;
        best = score > best ? score : best;
    }
    STORE(ways, way);
}

kernel void gather_water(GRID, OUTPUT(gathered), FIELD(water), FIELD(ways))
{
    EACH_VECTOR;
    NINE(way, ways);
    floatN area = 1.0f;
    EACH_NEIGHBOUR (k) {
        area += way[k] == (float)(8 - k) ? BESIDE(water, k) : (floatN)0.0f;
    }
    STORE(gathered, area);
}

// Large rivers cut down to their beds, and below them where sediment will fill the valley again.
// `sides` is how much a valley's side climbs in a cell.
kernel void sink_rivers(GRID, OUTPUT(valleys), OUTPUT(sides), FIELD(ground), FIELD(beds),
                        FIELD(water), FIELD(deposition), FIELD(hardness), float talus, int2 corner,
                        uint seed)
{
    EACH_VECTOR;
    floatN relief = LOAD(ground) - LOAD(beds);
    floatN size = log2N(LOAD(water));
    floatN buried = BURIED * unit(LOAD(deposition)) * unit(0.5f * (size - RIVER));
    // Ridges stand a little above the input, since finer levels wear them down.
    floatN left = 1.25f * unit((RIVER - size) * (1.0f / (RIVER - BROOK)));
    STORE(valleys, fma(relief, left - buried, LOAD(beds)));
    floatN patches = exp2N(0.6f * noise_at(seed, place_of(corner, column, row), 4.0f));
    floatN side = lower(talus, 0.42f * relief * patches);
    STORE(sides, side / sqrt(softness_of(LOAD(hardness))));
}

// A valley never climbs on its way downstream, so one that leaves a hollow cuts through its rim.
kernel void breach_step(GRID, OUTPUT(breached), FIELD(valleys), FIELD(ways), FIELD(water),
                        FIELD(beds))
{
    EACH_VECTOR;
    NINE(valley, valleys);
    NINE(way, ways);
    floatN lowest = valley[CENTRE];
    EACH_NEIGHBOUR (k) {
        floatN graded = lower(valley[k], mixN(valley[k], LOAD(beds), BREACH_FALL));
        intN is_donor = (way[k] == (float)(8 - k)) & (BESIDE(water, k) > LEAST_BREACHING);
        lowest = is_donor ? lower(lowest, graded) : lowest;
    }
    STORE(breached, lowest);
}

// A valley's sides stop where the ground is level with its own bed, or they would sink a plain.
kernel void cut_valleys(GRID, OUTPUT(cut), FIELD(ground), FIELD(valleys), FIELD(beds),
                        FIELD(strength), float sea)
{
    EACH_VECTOR;
    floatN amount = unit(LOAD(strength));
    floatN deepest = (1.0f + BURIED) * (LOAD(beds) - LOAD(ground));
    floatN change = amount * amount * maxN(LOAD(valleys) - LOAD(ground), deepest);
    STORE(cut, keep_dry(LOAD(ground) + change, LOAD(ground), sea));
}
