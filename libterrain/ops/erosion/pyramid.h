// The levels that `erode` works through, from coarse to fine. Their lattices come from the world's
// size and not its resolution, and no level knows how many follow, so a preview is an early stage
// of the full build. Only the last level lies on the world's own lattice.
#pragma once

#include "ops/hydrology/drainage.h"

// The cells by which a level is wider than the world on each side.
enum { LEVEL_MARGIN = 8 };
// The level, counted from the coarsest, on which the valleys get their floors.
enum { FLOOR_DEPTH = 2 };

// Level 0 is the reference lattice, and each level above it has cells twice as large.
typedef struct {
    window reference;
    int coarsest;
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
    // The side of the coarsest level's cells, in metres.
    double coarsest_cell;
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
    // How deep it cuts: 1 is usual, for cells half the size of its parent's.
    double share;
    field input, strength, hardness, deposition, rain;
    // The input with its uplift, and no lower than the sea.
    field ground;
    // The rock, and the top of the sediment, which goes on under the hills and shows wherever it
    // is higher. The first levels have no sediment.
    field heights, cover;
    // The cells that drain through each, roughly.
    field water;
} erosion_level;

// One of the run's fields on a level, for the caller to drop.
field level_sample(const erosion *run, const erosion_level *level, field coarse,
                   op_interpolation method);

// The size of the level's cells in those of the coarsest.
double level_cell(const erosion *run, const erosion_level *level);

// Where water leaves the level, besides its border.
field level_outlets(const erosion *run, const erosion_level *level);

// Gives the coarsest level its heights and water, and `run` its fields.
void carve_trunks(erosion *run, erosion_level *level);

// Gives the level its heights, water and cover from its parent's, which it uses up.
void refine_level(const erosion *run, const erosion_level *parent, erosion_level *level);

// Cuts valleys a few cells wide into the level's heights, keeping the broad shape of `target`.
// `gullies` scales their depth.
void wear_level(const erosion *run, erosion_level *level, field target, field gullies);

// Gives the level its first cover: the floors of the valleys, and the largest fans.
void lay_floors(const erosion *run, erosion_level *level);

// Heaps fans and scree on the cover, where streams leave the hills.
void heap_fans(const erosion *run, erosion_level *level);

// Lets the large rivers cut back the spurs beside them.
void trim_spurs(const erosion *run, erosion_level *level);

// Sinks the rivers into the cover, cuts through whatever dams them, and measures their water.
void cut_channels(const erosion *run, erosion_level *level);

// The higher of rock and cover, as a scratch.
field level_surface(const erosion *run, const erosion_level *level);

// Routes water over `surface`, measures it, and returns the receivers. `filled` is optional.
field route_level(const erosion *run, erosion_level *level, field surface, field *filled);

// The side of a square as large as the window's cells, in metres.
double cell_side(window area);
