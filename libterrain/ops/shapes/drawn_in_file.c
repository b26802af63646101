// Shapes from a file, moved from its coordinates to the world's.
#include "base/file.h"
#include "base/maths.h"
#include "base/observer.h"
#include "io/georeference.h"
#include "io/shapes_read.h"
#include "ops/shapes/drawn.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { AUTOMATIC, METRES, MAP };

static const double earth_radius = 6378137;
static const double radians_per_degree = PI / 180;

static bool has_extension(const char *name, const char *extension)
{
    const char *dot = strrchr(name, '.');
    return dot && !strcasecmp(dot, extension);
}

static bool read_text(shapes_reading *reading, const char *text, size_t length,
                      terrain_error **error)
{
    if (strlen(text) != length) {
        return fail_at(error, TERRAIN_BAD_INPUT, (error_place){reading->name},
                       "not UTF-8 text; save it as \"CSV UTF-8\" or as GeoJSON");
    }
    text += strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3;
    // An upload has no extension.
    bool is_json = has_extension(reading->name, ".geojson") ||
                   has_extension(reading->name, ".json") || text[strspn(text, " \t\r\n")] == '{';
    return (is_json ? shapes_read_geojson : shapes_read_csv)(reading, text, error);
}

static void from_import(const world *place, shape_vertex *vertex)
{
    const georeference *map = place->georeference;
    double column = (vertex->x - map->west) / map->cell_x - 0.5;
    double row = (map->north - vertex->y) / map->cell_y - 0.5;
    vertex->x = coordinate_to_metres(window_x(place->source, 0)) +
                column * lattice_spacing_x(place->source.lattice);
    vertex->y = coordinate_to_metres(window_y(place->source, 0)) -
                row * lattice_spacing_y(place->source.lattice);
}

static double mercator(double latitude)
{
    double rise = sin_degrees(fmin(fmax(latitude, -89.9), 89.9));
    return M_LN2 / 2 * log2_portable((1 + rise) / (1 - rise));
}

// Web Mercator, true to scale at the anchor, as map tiles show the world.
static void from_anchor(const world *place, shape_vertex *vertex)
{
    double scale = earth_radius * cos_degrees(place->latitude);
    bounds edges = place->bounds;
    vertex->x = coordinate_to_metres(edges.west / 2 + edges.east / 2) +
                scale * remainder(vertex->x - place->longitude, 360) * radians_per_degree;
    vertex->y = coordinate_to_metres(edges.south / 2 + edges.north / 2) +
                scale * (mercator(vertex->y) - mercator(place->latitude));
}

static bool move_from_map(const node *self, const world *place, shapes_reading *reading,
                          terrain_error **error)
{
    const georeference *map = place->georeference;
    if (!map && !place->has_anchor) {
        return node_fail(self, "file", error, TERRAIN_BAD_INPUT,
                         "map coordinates need a world with an \"anchor\", or one taken \"from\" a "
                         "georeferenced import");
    }
    bool in_degrees = !map || map->in_degrees;
    if (!in_degrees && reading->system == SHAPES_IN_DEGREES) {
        return node_fail(self, "file", error, TERRAIN_BAD_INPUT,
                         "it is in degrees but the world's import is projected; convert it with "
                         "ogr2ogr -t_srs");
    }
    for (size_t i = 0; i < reading->result.vertices.count; i++) {
        shape_vertex *vertex = &reading->result.vertices.items[i];
        bool is_on_earth = !in_degrees || (fabs(vertex->x) <= 360 && fabs(vertex->y) <= 90);
        (map ? from_import : from_anchor)(place, vertex);
        if (!is_on_earth || fmax(fabs(vertex->x), fabs(vertex->y)) > FARTHEST_METRES) {
            return node_fail(self, "file", error, TERRAIN_BAD_INPUT,
                             "vertex %zu is not in the world's map coordinates; convert the file "
                             "with ogr2ogr -t_srs, or set \"coordinates\" to \"metres\"",
                             i + 1);
        }
    }
    return true;
}

// Coordinates of the wrong kind are still numbers, and would silently draw nothing.
static void warn_if_misplaced(const node *self, const node_loader *loader, shapes all,
                              bool may_be_degrees)
{
    double west = INFINITY, south = INFINITY, east = -INFINITY, north = -INFINITY;
    for (size_t i = 0; i < all.vertex_count; i++) {
        west = fmin(west, all.vertices[i].x);
        east = fmax(east, all.vertices[i].x);
        south = fmin(south, all.vertices[i].y);
        north = fmax(north, all.vertices[i].y);
    }
    bounds edges = loader->world->bounds;
    bool misses =
        east < coordinate_to_metres(edges.west) || west > coordinate_to_metres(edges.east) ||
        north < coordinate_to_metres(edges.south) || south > coordinate_to_metres(edges.north);
    if (misses && !loader->world->endless) {
        observer_warn(loader->observer,
                      "%s: its shapes all lie outside the world; check \"coordinates\"",
                      self->name);
    } else if (may_be_degrees && all.vertex_count > 1 && fmax(east - west, north - south) < 2) {
        observer_warn(loader->observer,
                      "%s: its shapes span under 2 m; if they are in degrees, give the world an "
                      "\"anchor\"",
                      self->name);
    }
}

// Columns called x and y may hold either kind, and only a map's would land on the import.
static bool lands_on_import(const world *place, shapes all)
{
    const georeference *map = place->georeference;
    for (size_t i = 0; map && i < all.vertex_count; i++) {
        double column = (all.vertices[i].x - map->west) / map->cell_x;
        double row = (map->north - all.vertices[i].y) / map->cell_y;
        if (column < 0 || column > (double)place->source.columns || row < 0 ||
            row > (double)place->source.rows) {
            return false;
        }
    }
    return map != NULL;
}

static bool move_to_world(const node *self, const node_loader *loader, shapes_reading *reading,
                          terrain_error **error)
{
    const world *place = loader->world;
    int choice = (int)node_number(self, "coordinates");
    bool is_on_earth = place->georeference || place->has_anchor;
    bool implies_map = reading->system == SHAPES_IN_DEGREES ||
                       (reading->system == SHAPES_ON_A_MAP && is_on_earth) ||
                       lands_on_import(place, shapes_so_far(&reading->result));
    bool is_map = choice == MAP || (choice == AUTOMATIC && implies_map);
    if (is_map && !move_from_map(self, place, reading, error)) {
        return false;
    }
    warn_if_misplaced(self, loader, shapes_so_far(&reading->result),
                      choice == AUTOMATIC && !is_map);
    return true;
}

bool drawn_in_file(const node *self, const node_loader *loader, shapes_builder *to,
                   terrain_error **error)
{
    const node_value *file = node_value_of(self, "file");
    shapes_reading reading = {file->text, loader->confidential, loader->limits->path_vertices,
                              (float)node_number(self, "width")};
    terrain_error *problem = NULL;
    size_t length;
    char *text = file_read_source(file->path, loader->limits->graph_bytes, &length, &problem);
    if (!text) {
        node_fail(self, "file", error, terrain_error_status(problem), "%s",
                  loader->confidential ? "it cannot be read, or is too large"
                                       : terrain_error_message(problem));
        terrain_error_free(problem);
        return false;
    }
    bool read = read_text(&reading, text, length, error);
    free(text);
    *to = reading.result;
    if (read && !to->vertices.count) {
        return node_fail(self, "file", error, TERRAIN_BAD_INPUT, "it holds no points");
    }
    return read && (!loader->world || move_to_world(self, loader, &reading, error));
}
