#include "io/shapes_read.h"

#include <inttypes.h>
#include <math.h>

static const double largest = 1e9;

bool shapes_read_may_hold(const shapes_reading *reading, uint64_t vertices, error_place place,
                          terrain_error **error)
{
    return vertices <= reading->vertex_limit ||
           fail_at(error, TERRAIN_OVER_LIMIT, place,
                   "more than %" PRIu64 " vertices (the limit path_vertices)",
                   reading->vertex_limit);
}

bool shapes_read_vertex(shapes_reading *reading, shape_vertex vertex, error_place place,
                        terrain_error **error)
{
    if (!shapes_read_may_hold(reading, reading->result.vertices.count + 1, place, error)) {
        return false;
    }
    if (fabs(vertex.x) > largest || fabs(vertex.y) > largest || fabsf(vertex.height) > largest) {
        return fail_at(error, TERRAIN_BAD_INPUT, place,
                       "coordinates must lie between -1e9 and 1e9");
    }
    if (vertex.width < 0 || vertex.width > largest) {
        return fail_at(error, TERRAIN_BAD_INPUT, place, "a width must lie between 0 and 1e9");
    }
    vertex.id = reading->result.vertices.count;
    shapes_add(&reading->result, vertex);
    return !reading->result.failed || fail_no_memory(error);
}
