// Shapes from CSV and GeoJSON text, in the file's own coordinates.
#pragma once

#include "io/shapes.h"

typedef enum { SHAPES_PLAIN, SHAPES_ON_A_MAP, SHAPES_IN_DEGREES } shapes_system;

typedef struct {
    // What errors call the file, and whether they must quote none of it.
    const char *name;
    bool confidential;
    uint64_t vertex_limit;
    // For vertices that state none.
    float width;

    shapes_builder result;
    // What the file implies about its coordinates.
    shapes_system system;
} shapes_reading;

// `text` is UTF-8 with no byte-order mark, and ends with a NUL.

// Gives a part of points for each run of rows with the same `path`.
bool shapes_read_csv(shapes_reading *reading, const char *text, terrain_error **error);
bool shapes_read_geojson(shapes_reading *reading, const char *text, terrain_error **error);

// For readers: refuses a count past the limit.
bool shapes_read_may_hold(const shapes_reading *reading, uint64_t vertices, error_place place,
                          terrain_error **error);
// For readers: adds a vertex unless it is past a limit.
bool shapes_read_vertex(shapes_reading *reading, shape_vertex vertex, error_place place,
                        terrain_error **error);
