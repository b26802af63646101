// The cheapest way between two cells of a grid.
#pragma once

#include "base/error.h"
#include "base/memory.h"

typedef struct {
    // Packed rows. A cell is closed if it has no height, or if `avoid` is 1 or more.
    const float *heights, *avoid;
    int32_t columns, rows;
    double spacing_x, spacing_y;
    // A rise over a run.
    double grade;
    // Steeper moves are dear rather than forbidden.
    bool may_exceed;
    // Of turning right round, in metres of level road.
    double turn_cost;
    const terrain_observer *observer;
    const char *activity;
} route_map;

typedef LIST_OF(int32_t) route_cells;

bool route_is_closed(const route_map *map, int32_t cell);

// Lists the cells from `goal` back to `start`, or none if there is no way.
bool route_search(const route_map *map, int32_t start, int32_t goal, route_cells *found,
                  terrain_error **error);
