// Splitting a job's area into tiles, which are numbered row by row from the north-west.
#pragma once

#include "export/job.h"

enum { MOST_TILES = 1 << 20 };

typedef struct {
    int64_t columns, rows;
} tile_grid;

// One tile, if the job is not tiled.
tile_grid tile_grid_of(const export_job *job);
bool tiles_check(const export_job *job, terrain_error **error);

// Tiles differ in size by at most one sample, and none is larger than the first.
window tile_window(const export_job *job, int64_t index);

typedef struct {
    char text[48];
} tile_suffix;

// "_x0_y0", or Unity's "_0_0" from the south-west.
tile_suffix tile_suffix_of(tile_grid tiles, bool from_south, int64_t index);
