// Binary STL of a closed solid for printing: the surface, four walls and a floor. Z is up.
#include "io/mesh_write.h"

#if TERRAIN_MESH

#include <math.h>

// Under the lowest point, as a share of the longer side.
static const double BASE_THICKNESS = 0.02;

static void put_triangle(FILE *stream, mesh_vector a, mesh_vector b, mesh_vector c)
{
    mesh_vector u = {b.x - a.x, b.y - a.y, b.z - a.z}, v = {c.x - a.x, c.y - a.y, c.z - a.z};
    mesh_vector normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    double length = sqrt(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z);
    struct {
        float vectors[4][3];
        uint16_t attributes;
    } facet = {{
        {normal.x / length, normal.y / length, normal.z / length},
        {a.x, a.y, a.z},
        {b.x, b.y, b.z},
        {c.x, c.y, c.z},
    }};
    fwrite(&facet, sizeof facet.vectors + sizeof facet.attributes, 1, stream);
}

static double floor_height(const mesh_writer *self)
{
    const raster_layout *layout = &self->base.layout;
    double lowest = INFINITY;
    for (size_t i = 0; i < self->vertices.count; i++) {
        lowest = fmin(lowest, self->heights[self->vertices.items[i]]);
    }
    return lowest - BASE_THICKNESS * fmax((double)(layout->columns - 1) * layout->spacing_x,
                                          (double)(layout->rows - 1) * layout->spacing_y);
}

// Walks the border anticlockwise from the north-west corner. Simplifying keeps all its samples.
static void put_walls_and_floor(const mesh_writer *self, FILE *stream)
{
    int64_t columns = self->base.layout.columns, rows = self->base.layout.rows;
    const int64_t strides[] = {columns, 1, -columns, -1};
    double z = floor_height(self);
    int64_t sample = 0;
    for (int side = 0; side < 4; side++) {
        for (int64_t step = 1; step < (side % 2 ? columns : rows); step++) {
            mesh_vector from = mesh_position(self, (uint32_t)sample);
            sample += strides[side];
            mesh_vector to = mesh_position(self, (uint32_t)sample);
            mesh_vector under_from = {from.x, from.y, z}, under_to = {to.x, to.y, z};
            put_triangle(stream, from, under_from, under_to);
            put_triangle(stream, from, under_to, to);
            put_triangle(stream, under_from, (mesh_vector){0, 0, z}, under_to);
        }
    }
}

static bool finish(raster_writer *base, terrain_error **error)
{
    mesh_writer *self = (mesh_writer *)base;
    if (!mesh_build(self, error)) {
        return false;
    }
    size_t border_edges = 2 * (size_t)(base->layout.columns + base->layout.rows - 2);
    struct {
        char title[80];
        uint32_t triangles;
    } header = {"libterrain: metres, Z up", (uint32_t)(self->corners.count / 3 + 3 * border_edges)};
    fwrite(&header, sizeof header, 1, base->stream);
    const uint32_t *vertices = self->vertices.items, *corners = self->corners.items;
    for (size_t i = 0; i < self->corners.count && !ferror(base->stream); i += 3) {
        put_triangle(base->stream, mesh_position(self, vertices[corners[i]]),
                     mesh_position(self, vertices[corners[i + 1]]),
                     mesh_position(self, vertices[corners[i + 2]]));
    }
    put_walls_and_floor(self, base->stream);
    return !ferror(base->stream) || fail_writing(error, base->layout.name);
}

const raster_format format_stl = {"stl", "stl", "model/stl", MESH_FORMAT, .finish = finish};

#endif
