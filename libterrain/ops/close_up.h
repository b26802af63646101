// For world operators that must see something which is small beside the world's cells.
#pragma once

#include "ops/node.h"

// West, south, east and north: in metres, or in degrees on a planet. This grows it by metres.
void box_grow(const world *place, double box[4], double metres);
// How many cells of this size lie along its longer side.
double box_cells(const world *place, const double box[4], double cell);
// So many cells each way over it. On a planet they are by longitude and latitude.
window box_window(const world *place, const double box[4], int64_t cells);
