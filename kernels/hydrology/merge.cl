// One round of Boruvka's algorithm over basins, each named by one of its cells: every basin joins
// the one beyond its lowest pass. Basin 0 has reached an outlet. Heights are ordered integers.
#include "hydrology/lib/cells.cl"

#define NONE INT_MAX

// Runs the statement after it for each `cell` of the vector whose lane of `mask` is set.
#define EACH_CELL_WHERE(mask, layout)                                                              \
    for (uint lanes = lane_bits(mask), cell;                                                       \
         lanes && (cell = INDEX(layout, column, row) + popcount(~lanes & (lanes - 1)), true);      \
         lanes &= lanes - 1)

INLINE uint lane_bits(intN mask)
{
    int lanes[LANES];
    store_lanes(mask ? (intN)1 << LANE_INDEX : (intN)0, lanes);
    uint bits = 0;
#pragma unroll
    for (int lane = 0; lane < LANES; lane++) {
        bits |= lanes[lane];
    }
    return bits;
}

INLINE intN is_in_grid(GRID, int column)
{
    return column + LANE_INDEX < COLUMNS;
}

INLINE int ordered_height(float height)
{
    return as_int(height) ^ ((as_int(height) >> 31) & 0x7fffffff);
}

// A name for the link between two neighbours that is the same from both ends and unlike any
// other's. It is scrambled, so that rivers wander over flats instead of following rows.
INLINE int link_name(int cell, int k, int pitch)
{
    int first = k < CENTRE ? cell + SOUTH_OF(k) * pitch + EAST_OF(k) : cell;
    uint name = (uint)first * 4 + (k < CENTRE ? 3 - k : k - 5);
    name = (name ^ (name >> 15)) * 0x2c1b3c6du;
    name = (name ^ (name >> 12)) * 0x297a2d39u;
    return as_int(name ^ (name >> 15));
}

// The first-named link that leaves the cell's basin no higher than `pass`, and where it leads.
INLINE int first_link(FIELD(heights), INTEGERS(basins), int cell, int column, int row, int pass,
                      int *beyond)
{
    int first = NONE;
    EACH_NEIGHBOUR (k) {
        int other = cell + SOUTH_OF(k) * PITCH(basins) + EAST_OF(k);
        int name = link_name(cell, k, PITCH(basins));
        float height = VALUE_AT(heights, column + EAST_OF(k), row + SOUTH_OF(k));
        bool is_better =
            (basins[other] != basins[cell]) & (ordered_height(height) <= pass) & (name <= first);
        first = is_better ? name : first;
        *beyond = is_better ? other : *beyond;
    }
    return first;
}

#define FIRST_LINK(beyond)                                                                         \
    first_link(PASS(heights), PASS(basins), cell, cell - INDEX(basins, 0, row), row, offers[cell], \
               beyond)

kernel void start_merging(GRID, INTEGERS(passes), INTEGERS(links))
{
    EACH_VECTOR;
    STORE_INTEGERS(passes, (intN)NONE);
    STORE_INTEGERS(links, (intN)NONE);
}

// Each cell offers the height at which water would leave its basin through it.
kernel void offer_passes(GRID, INTEGERS(offers), INTEGERS(passes), INTEGERS(basins), FIELD(heights))
{
    EACH_VECTOR;
    intN basin = LOAD_INTEGERS(basins);
    intN is_closed = (basin != 0) & is_in_grid(grid, column);
    intN offer = NONE;
    if (lane_bits(is_closed)) {
        AROUND(others, basins);
        AROUND(h, heights);
        EACH_NEIGHBOUR (k) {
            intN height = ordered(as_intN(h[k]));
            offer = (is_closed & (as_intN(others[k]) != basin) & (height < offer)) ? height : offer;
        }
        intN own = ordered(as_intN(h[CENTRE]));
        offer = offer > own ? offer : own;
    }
    STORE_INTEGERS(offers, is_closed ? offer : (intN)NONE);
    // Neighbours mostly share a basin, and can then share an atomic.
    int held = 0;
    int lowest = NONE;
    EACH_CELL_WHERE (is_closed &(offer != NONE), basins) {
        if (held && basins[cell] != held) {
            atomic_min(passes + held, lowest);
            lowest = NONE;
        }
        held = basins[cell];
        lowest = offers[cell] < lowest ? offers[cell] : lowest;
    }
    if (held) {
        atomic_min(passes + held, lowest);
    }
}

// Withdraws the offers that lost, and picks one link among those that tied.
kernel void choose_links(GRID, INTEGERS(links), INTEGERS(offers), INTEGERS(passes),
                         INTEGERS(basins), FIELD(heights))
{
    EACH_VECTOR;
    intN offer = LOAD_INTEGERS(offers);
    if (!lane_bits(offer != NONE)) {
        return;
    }
    intN basin = offer != NONE ? LOAD_INTEGERS(basins) : (intN)0;
    offer = offer == as_intN(gather((global const float *)passes, basin)) ? offer : (intN)NONE;
    STORE_INTEGERS(offers, offer);
    EACH_CELL_WHERE (offer != NONE, basins) {
        int beyond = 0;
        atomic_min(links + basins[cell], FIRST_LINK(&beyond));
    }
}

// One cell of each basin owns its link. It turns round the path from there down to the basin's
// pit, so that the pit drains over the pass (Cordonnier, Bovy and Braun 2019).
kernel void cross_passes(GRID, INTEGERS(parents), INTEGERS(receivers), INTEGERS(links),
                         INTEGERS(offers), INTEGERS(basins), FIELD(heights))
{
    EACH_VECTOR;
    EACH_CELL_WHERE (LOAD_INTEGERS(offers) != NONE, basins) {
        int basin = basins[cell];
        int beyond = 0;
        if (FIRST_LINK(&beyond) != links[basin]) {
            continue;
        }
        // Of two basins that chose each other, the first stays as it is.
        int other = basins[beyond];
        bool stays = basin < other && links[other] == links[basin];
        parents[basin] = stays ? basin : other;
        for (int at = cell; !stays && at != beyond;) {
            int next = receivers[at];
            receivers[at] = beyond;
            beyond = at;
            at = next;
        }
    }
}

// For each basin: shortens its chain of parents, notes its pass, and clears up for the next round.
kernel void climb_parents(GRID, INTEGERS(ancestors), INTEGERS(spills), INTEGERS(passes),
                          INTEGERS(links), INTEGERS(parents), INTEGERS(basins))
{
    EACH_VECTOR;
    intN self = INDEX(basins, column, row) + LANE_INDEX;
    EACH_CELL_WHERE ((LOAD_INTEGERS(basins) == self) & (self != 0) & is_in_grid(grid, column),
                     basins) {
        int at = parents[cell];
        for (int i = 0; i < 256 && at && parents[at] != at; i++) {
            at = parents[at];
        }
        ancestors[cell] = at;
        spills[cell] = passes[cell];
        passes[cell] = NONE;
        links[cell] = NONE;
    }
}

// Raises each cell's water to its basin's pass, and renames the basin. Every item that writes
// `unfinished` writes the same value.
kernel void join_basins(GRID, INTEGERS(basins), OUTPUT(filled), global int *unfinished,
                        INTEGERS(ancestors), INTEGERS(spills), int round)
{
    EACH_VECTOR;
    intN basin = is_in_grid(grid, column) ? LOAD_INTEGERS(basins) : (intN)0;
    intN is_closed = basin != 0;
    if (!lane_bits(is_closed)) {
        return;
    }
    if (PITCH(filled)) {
        floatN spill = as_floatN(ordered(as_intN(gather((global const float *)spills, basin))));
        STORE(filled, is_closed ? maxN(LOAD(filled), spill) : LOAD(filled));
    }
    for (intN before = 0; lane_bits(basin != before);) {
        before = basin;
        basin = basin != 0 ? as_intN(gather((global const float *)ancestors, basin)) : basin;
    }
    STORE_INTEGERS(basins, basin);
    if (lane_bits(basin != 0)) {
        *unfinished = round;
    }
}
