// Lays a world on the Web Mercator map, true to scale at its anchor.
#pragma once

#include <terrain/terrain.h>

enum { DEEPEST_ZOOM = 24 };

typedef struct {
    int zoom;
    int64_t x, y;
    int size;
} tile_address;

typedef struct {
    // One for all tiles of a zoom level, so that they join exactly and share cached blocks.
    terrain_lattice lattice;
    terrain_window whole;
    // The part of `whole` whose samples lie in the world; it may have no columns or rows.
    terrain_window inside;
} tile_placement;

tile_placement mercator_place(const terrain_world *world, tile_address tile);

// West, south, east and north, in degrees.
void mercator_bounds(const terrain_world *world, double bounds[4]);

// The fractional zoom at which a pixel of a tile of `size` spans `metres`.
double mercator_zoom(const terrain_world *world, int size, double metres);
