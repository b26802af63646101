// The levels that `erode` works through, from coarse to fine. Their lattices come from the world's
// size and not its resolution, and no level knows how many follow, so a preview is an early stage
// of the full build.
#pragma once

#include "ops/hydrology/drainage.h"

// Level 0 is the reference lattice, and each level above it has cells twice as large.
typedef struct {
    window reference;
    int coarsest, finest;
} pyramid;

pyramid pyramid_of(const node *self, const world *place);
// The cells of a level that cover the world.
window pyramid_window(pyramid levels, int level);

// What all levels share.
typedef struct {
    op_call *call;
    // -INFINITY if there is no sea.
    double sea;
    // The tangent of the talus angle.
    double talus;
    // The rest are on the coarsest level. The height of the land above the lowest.
    field relief;
    // The pits that stay lakes, and the level of the lake that each cell drains to.
    field sinks, lakes;
} erosion;

typedef struct {
    // The world and a margin, which hides what happens at the border.
    window area;
    uint32_t seed;
    // Levels above it.
    int depth;
    field input, strength, hardness, rain;
    // The input with its uplift, and no lower than the sea.
    field ground;
    field heights;
    // The cells that drain through each, roughly.
    field water;
} erosion_level;

// Where water leaves the level, besides its border.
field level_outlets(const erosion *run, const erosion_level *level);

// Gives the coarsest level its heights and water, and `run` its fields.
void carve_trunks(erosion *run, erosion_level *level);

// Cuts valleys a few cells wide into the level's heights, keeping the broad shape of `target`.
void wear_level(const erosion *run, erosion_level *level, field target);

// The top of the sediment on the level, also where it lies under the rock. `cell` is the size of
// the level's cells in those of the coarsest.
field sediment_surface(const erosion *run, const erosion_level *level, field receivers,
                       double cell);
