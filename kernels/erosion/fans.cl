// Cones around the streams. Fields that are read at a distance have a margin of zeros.
#include "erosion/lib/cones.h"
#include "erosion/lib/rock.cl"

#define NEAR(name, east, south) load_samples(name + INDEX(name, column + (east), row + (south)))
#define STORE_PADDED(name, value)                                                                  \
    STORE(name, column + LANE_INDEX < COLUMNS ? (value) : (floatN)0.0f)

// How many cells inside the rim of the highest cone a cell lies, where each cell is the apex of
// one with its radius. Trying them all makes the cones round.
INLINE floatN inside_cones(FIELD(radii), int column, int row)
{
    floatN inside = 0.0f;
    for (int south = 1 - WIDEST_CONE; south < WIDEST_CONE; south++) {
        floatN in_row = 0.0f;
#pragma unroll
        for (int east = 1 - WIDEST_CONE; east < WIDEST_CONE; east++) {
            floatN within = NEAR(radii, east, south) - sqrt((float)(east * east + south * south));
            in_row = within > in_row ? within : in_row;
        }
        inside = in_row > inside ? in_row : inside;
    }
    return inside;
}

// `cell` is the size of a cell in those of the coarsest level.
kernel void measure_floodplains(GRID, OUTPUT(radii), FIELD(rock), FIELD(cover), FIELD(relief),
                                FIELD(water), FIELD(strength), FIELD(deposition), float cell)
{
    EACH_VECTOR;
    floatN size = sqrt(sqrt(positive(LOAD(water)) * cell * cell));
    floatN radius =
        sqrt(supply_of(LOAD(deposition), LOAD(strength))) * 0.4f * positive(size - 2.0f) / cell;
    // A river on bare rock cuts down and not sideways.
    floatN loose = unit((LOAD(cover) - LOAD(rock)) / (0.003f * LOAD(relief) + 1e-6f));
    STORE_PADDED(radii, loose * minN(radius, 6.0f));
}

kernel void trim_spurs(GRID, OUTPUT(rock), FIELD(cover), FIELD(radii), FIELD(relief), float cell)
{
    EACH_VECTOR;
    floatN wall = 0.15f * cell * positive(LOAD(relief));
    floatN trimmed = LOAD(rock) - wall * inside_cones(PASS(radii), column, row);
    STORE(rock, minN(LOAD(rock), maxN(trimmed, LOAD(cover) - 0.3f * wall)));
}

// Gives each cell the metres that a cone would rise across it, and the height of the rock above the
// cover in those units. `steepness` is a cone's slope for a metre of relief.
kernel void mark_hills(GRID, OUTPUT(hills), OUTPUT(rises), FIELD(rock), FIELD(cover), FIELD(relief),
                       float2 spacing, float steepness, float talus)
{
    EACH_VECTOR;
    AROUND(top, cover);
    floatN room = 0.8f * positive(0.75f * talus - slope_of(top, spacing));
    floatN rise = minN(steepness * positive(LOAD(relief)), room) * sqrt(spacing.x * spacing.y);
    STORE_PADDED(hills, positive((LOAD(rock) - top[CENTRE]) / maxN(rise, 1e-6f)));
    STORE(rises, rise);
}

// A stream drops its load where the hills no longer confine it, so every confined cell near the
// cover is an apex, and the cones of the last ones come out into the open. Where `in_valleys` is 0,
// a cone reaches no higher than its gully's bed, as scree does.
kernel void find_apexes(GRID, OUTPUT(radii), FIELD(hills), FIELD(water), FIELD(strength),
                        FIELD(deposition), float in_valleys)
{
    EACH_VECTOR;
    floatN walls = 0.0f;
    EACH_NEIGHBOUR (k) {
        int reach = k % 2 ? 3 : 2;
        walls += minN(NEAR(hills, reach * EAST_OF(k), reach * SOUTH_OF(k)), 1.0f);
    }
    floatN area = positive(LOAD(water));
    // The largest streams carry their load on.
    floatN size = minN(0.6f * sqrt(positive(area - 40.0f)), (float)WIDEST_CONE) *
                  unit(2.0f - area / (250.0f + 350.0f * in_valleys));
    floatN radius =
        minN(size * sqrt(supply_of(LOAD(deposition), LOAD(strength))), (float)WIDEST_CONE);
    radius *= unit(0.5f * (walls - 2.0f));
    STORE_PADDED(radii, positive(minN(minN(radius, in_valleys * radius + LOAD(hills)),
                                      2.5f * radius - LOAD(hills))));
}

kernel void heap_fans(GRID, OUTPUT(cover), FIELD(radii), FIELD(rises), uint seed)
{
    EACH_VECTOR;
    floatN inside = inside_cones(PASS(radii), column, row);
    // A fan flattens towards its toe.
    floatN depth = inside * (inside + 1.0f) / (inside + 2.0f);
    depth += 0.06f * rock_noise(seed + 6, column, row, 6.0f);
    STORE(cover, LOAD(cover) + depth * LOAD(rises));
}
