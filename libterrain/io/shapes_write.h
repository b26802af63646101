// Shapes as CSV and GeoJSON text.
#pragma once

#include "io/shapes.h"

// How a file's coordinates follow from the world's: x, y and z are each
// row[0] * east + row[1] * north + row[2] * up + row[3].
typedef struct {
    double rows[3][4];
    // A width is multiplied by this.
    double units_per_metre;
} shapes_axes;

#define SHAPES_WORLD_AXES ((shapes_axes){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}, 1})

// Both return text from malloc().

// Columns id, x, y, z and width, and `path` if there are lines. A closed path repeats its first
// vertex, and a coordinate that needs a missing height is left empty.
char *shapes_to_csv(shapes all, shapes_axes axes, size_t *length, terrain_error **error);
// A feature for each point, line and polygon.
char *shapes_to_geojson(shapes all, shapes_axes axes, size_t *length, terrain_error **error);
