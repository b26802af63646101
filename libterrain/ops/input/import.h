// What the parts of `import` share.
#pragma once

#include "io/raster.h"
#include "ops/call.h"

typedef struct {
    raster *samples;
    node_grid grid;
    // Where data ends.
    bounds edges;
} imported;

// Sets `grid` and `edges` from the raster, the node's settings and the world.
bool import_place(imported *data, const node *self, const node_loader *loader,
                  terrain_error **error);

// A part of a raster in which each sample stands for a block of its cells.
typedef struct {
    raster_part part;
    int64_t block_columns, block_rows;
    // Takes each block's middle cell, not the mean of those that have data.
    bool picks;
} reduction;

// Packed rows from malloc(), or NULL.
float *import_reduce(raster *samples, reduction wanted, const terrain_observer *observer,
                     terrain_error **error);
