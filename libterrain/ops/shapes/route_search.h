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
    // Of turning right round, in metres of level road.
    double turn_cost;
    const terrain_observer *observer;
    const char *activity;
} route_map;

typedef LIST_OF(int32_t) route_cells;

bool route_is_closed(const route_map *map, int32_t cell);

// Serves any number of legs on one map, so that a short leg costs little however large the map.
typedef struct route_search route_search;

// NULL if there is no memory.
route_search *route_search_create(const route_map *map);
void route_search_free(route_search *self);

typedef struct {
    int32_t start, goal;
    // Moves steeper than the grade are dear rather than forbidden.
    bool may_exceed;
} route_leg;

// Lists the cells from the goal back to the start, or none if there is no way.
bool route_search_find(route_search *self, route_leg leg, route_cells *found,
                       terrain_error **error);
