// Shapes from files, moved from their coordinates to the world's.
#include "base/maths.h"
#include "base/observer.h"
#include "io/georeference.h"
#include "io/shapes_read.h"
#include "ops/earth.h"
#include "ops/shapes/charted.h"
#include "ops/shapes/drawn.h"
#include "ops/shapes/longitudes.h"
#include "ops/surroundings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The setting `coordinates`, and what is made of it. MAP is the system that the file states, or
// else that of the world's import.
typedef enum { AUTOMATIC, METRES, MAP, DEGREES, AMBIGUOUS } coordinate_kind;

static const double METRES_A_DEGREE = 111e3;

// One file's vertices, on their way into the world.
typedef struct {
    node *node;
    const node_loader *loader;
    const shapes_reading *reading;
    // What gives map coordinates a place, or NULL.
    const world *frame;
    shape_vertex *vertices;
    size_t count;
} arrival;

static bool is_on_earth(const world *place)
{
    return place->georeference || place->has_anchor;
}

static bool could_be_degrees(const arrival *self)
{
    for (size_t i = 0; i < self->count; i++) {
        if (fabs(self->vertices[i].x) > 360 || fabs(self->vertices[i].y) > 90) {
            return false;
        }
    }
    return true;
}

static double distance_outside(bounds edges, double x, double y)
{
    return fmax(
        fmax(fmax(coordinate_to_metres(edges.west) - x, x - coordinate_to_metres(edges.east)),
             fmax(coordinate_to_metres(edges.south) - y, y - coordinate_to_metres(edges.north))),
        0);
}

// How the vertices fall as the world's metres, and as the coordinates of its import.
typedef struct {
    size_t inside_as_metres, inside_as_map, nearer_as_map;
} votes;

static votes count_votes(const arrival *self)
{
    const world *place = self->frame;
    votes found = {0};
    for (const shape_vertex *at = self->vertices; at < self->vertices + self->count; at++) {
        double moved[] = {at->x, at->y};
        earth_from_map(place, NULL, moved, 1, NULL);
        double as_metres = distance_outside(place->bounds, at->x, at->y);
        double as_map = distance_outside(place->bounds, moved[0], moved[1]);
        found.inside_as_metres += as_metres == 0;
        found.inside_as_map += as_map == 0;
        found.nearer_as_map += as_map < as_metres;
    }
    return found;
}

// Whether, as degrees, at least half of them lie on the world or about as far again from it.
static bool clusters_near_world(const arrival *self)
{
    const world *place = self->frame;
    bounds edges = place->bounds;
    double reach = fmax(coordinate_to_metres(edges.east - edges.west),
                        coordinate_to_metres(edges.north - edges.south)) /
                   METRES_A_DEGREE;
    size_t near = 0;
    for (const shape_vertex *at = self->vertices; at < self->vertices + self->count; at++) {
        double east = remainder(at->x - place->longitude, 360) * cos_degrees(place->latitude);
        near += fabs(east) <= reach && fabs(at->y - place->latitude) <= reach;
    }
    return place->has_anchor && could_be_degrees(self) && 2 * near >= self->count;
}

// Columns called x and y may hold any kind. All the vertices decide together, and no single one.
static coordinate_kind guess_plain_columns(const arrival *self)
{
    const georeference *map = self->frame->georeference;
    if (map && map->in_degrees) {
        return clusters_near_world(self) ? MAP : METRES;
    }
    // Around an anchor of 0, 0 the origin would pass for one in degrees.
    if (fabs(self->frame->longitude) + fabs(self->frame->latitude) > 1 &&
        clusters_near_world(self)) {
        return DEGREES;
    }
    if (!map) {
        return METRES;
    }
    votes found = count_votes(self);
    if (!found.inside_as_metres && !found.inside_as_map) {
        return 2 * found.nearer_as_map >= self->count ? MAP : METRES;
    }
    return found.inside_as_map >= found.inside_as_metres                              ? MAP
           : found.inside_as_map && found.inside_as_map + 1 == found.inside_as_metres ? AMBIGUOUS
                                                                                      : METRES;
}

// GeoJSON that names no system is in degrees by its standard, but many programs write it in theirs.
static coordinate_kind guess_geojson(const arrival *self)
{
    const georeference *map = self->frame->georeference;
    if (!map) {
        return DEGREES;
    }
    bool is_projected =
        !map->in_degrees &&
        (!*map->system || !could_be_degrees(self) ||
         (!clusters_near_world(self) && 2 * count_votes(self).inside_as_map >= self->count));
    return is_projected ? MAP : DEGREES;
}

static coordinate_kind choose_kind(arrival *self)
{
    const shapes_reading *reading = self->reading;
    coordinate_kind stated = (coordinate_kind)node_number(self->node, "coordinates");
    bool names_system = *reading->system || reading->coordinates == SHAPES_IN_DEGREES;
    const world *place = self->loader->world;
    self->frame = is_on_earth(place)                    ? place
                  : names_system || stated != AUTOMATIC ? self->loader->landmark
                                                        : NULL;
    if (stated == METRES || stated == DEGREES) {
        return stated;
    }
    if (reading->coordinates == SHAPES_IN_DEGREES) {
        return *reading->system ? MAP : DEGREES;
    }
    if (!self->frame) {
        return stated == MAP ? MAP : METRES;
    }
    if (stated == MAP || reading->coordinates == SHAPES_ON_A_MAP) {
        bool is_anchored = !*reading->system && !self->frame->georeference;
        return is_anchored && could_be_degrees(self) && stated == MAP ? DEGREES : MAP;
    }
    return reading->coordinates == SHAPES_PLAIN ? guess_plain_columns(self) : guess_geojson(self);
}

static bool refuse(const arrival *self, terrain_error **error, const char *cause)
{
    return node_fail(self->node, "file", error, TERRAIN_BAD_INPUT, "%s", cause);
}

static bool move_points(const arrival *self, coordinate_kind kind, double *points,
                        terrain_error **error)
{
    const georeference *map = self->frame->georeference;
    const char *system = kind == DEGREES ? CRS_DEGREES : self->reading->system;
    // A raster that states no system is taken to share that of projected shapes.
    bool is_own = !*system || (map && !*map->system && !map->in_degrees && kind == MAP &&
                               self->reading->coordinates != SHAPES_IN_DEGREES);
    terrain_error *cause = NULL;
    bool ok = earth_from_map(self->frame, is_own ? NULL : system, points, self->count, &cause) ||
              node_fail(self->node, "file", error, terrain_error_status(cause),
                        "its shapes cannot be placed: %s", terrain_error_message(cause));
    terrain_error_free(cause);
    return ok;
}

static bool move_from_map(const arrival *self, coordinate_kind kind, terrain_error **error)
{
    if (!self->frame) {
        return refuse(self, error,
                      "map coordinates need a world with an \"anchor\", or one taken \"from\" a "
                      "georeferenced import");
    }
    const georeference *map = self->frame->georeference;
    if ((kind == DEGREES || (!*self->reading->system && map && map->in_degrees)) &&
        !could_be_degrees(self)) {
        return refuse(self, error,
                      "it is not in longitude and latitude, and names no other coordinate system; "
                      "give it one with ogr2ogr -a_srs, or set \"coordinates\" to \"metres\"");
    }
    double(*points)[2] = malloc(self->count * sizeof *points);
    for (size_t i = 0; points && i < self->count; i++) {
        points[i][0] = self->vertices[i].x;
        points[i][1] = self->vertices[i].y;
    }
    bool ok = points ? move_points(self, kind, *points, error) : fail_no_memory(error);
    for (size_t i = 0; ok && i < self->count; i++) {
        self->vertices[i].x = points[i][0];
        self->vertices[i].y = points[i][1];
        ok = fabs(points[i][0]) + fabs(points[i][1]) <= FARTHEST_METRES ||
             node_fail(self->node, "file", error, TERRAIN_BAD_INPUT,
                       "vertex %zu has no place in the world's coordinate system; cut the file to "
                       "the world with ogr2ogr -clipsrc",
                       i + 1);
    }
    free(points);
    return ok;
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

// Into the degrees that rasters are brought to.
static bool move_to_planet(const arrival *self, terrain_error **error)
{
    if (drawn_in_metres(self->node)) {
        vertices_unflatten(&(flattening){self->loader->world->planet, compass_at(0, 0)},
                           self->vertices, self->count);
        return true;
    }
    const char *system = self->reading->system;
    if (*system) {
        terrain_error *cause = NULL;
        crs_transform *way = crs_transform_create(system, degrees_on_body_of(system).text, &cause);
        if (!way) {
            node_fail(self->node, "file", error, terrain_error_status(cause),
                      "its shapes cannot be placed: %s", terrain_error_message(cause));
            terrain_error_free(cause);
            return false;
        }
        for (shape_vertex *at = self->vertices; at < self->vertices + self->count; at++) {
            double point[] = {at->x, at->y};
            crs_transform_points(way, point, 1);
            at->x = isnan(point[0] + point[1]) ? INFINITY : point[0];
            at->y = point[1];
        }
        crs_transform_free(way);
    }
    return could_be_degrees(self) ||
           refuse(
               self, error,
               "on a planet it must be in longitude and latitude, or name its coordinate system");
}

// It may add to the shapes, so `vertices` is of no use afterwards.
static bool move_whole_from_map(const arrival *self, coordinate_kind kind, shapes_builder *all,
                                terrain_error **error)
{
    if (!self->frame || !self->frame->georeference || !self->frame->georeference->in_degrees) {
        return move_from_map(self, kind, error);
    }
    double *longitudes = NULL;
    if (could_be_degrees(self) && !(longitudes = malloc(self->count * sizeof *longitudes))) {
        return fail_no_memory(error);
    }
    for (size_t i = 0; longitudes && i < self->count; i++) {
        longitudes[i] = self->vertices[i].x;
    }
    bool moved = move_from_map(self, kind, error);
    if (moved) {
        longitudes_mend(all, all->vertices.count - self->count, longitudes, self->frame);
    }
    free(longitudes);
    return moved && (!all->failed || fail_no_memory(error));
}

// A GIS gives 0 to every vertex of a layer that merely may have heights.
static void forget_blank_heights(const arrival *self)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->vertices[i].height != 0) {
            return;
        }
    }
    for (size_t i = 0; i < self->count; i++) {
        self->vertices[i].height = NAN;
    }
    observer_warn(self->loader->observer,
                  "%s: its heights are all 0, which counts as none; to keep them, drape it on 0",
                  self->node->name);
}

// Sets `*is_guessed_metres` if nothing said what they are, and they stay as they are.
static bool move_to_world(arrival *self, shapes_builder *all, bool *is_guessed_metres,
                          terrain_error **error)
{
    if (self->loader->world->planet) {
        if (!drawn_in_metres(self->node)) {
            forget_blank_heights(self);
        }
        return move_to_planet(self, error);
    }
    coordinate_kind kind = choose_kind(self);
    *is_guessed_metres = kind == METRES && node_number(self->node, "coordinates") == AUTOMATIC;
    if (kind == AMBIGUOUS) {
        return refuse(self, error,
                      "its x and y fit both the world's metres and the coordinates of the world's "
                      "import; set \"coordinates\" to \"metres\" or \"map\"");
    }
    if (kind == METRES) {
        return true;
    }
    self->node->heeds |= HEEDS_PLACE;
    forget_blank_heights(self);
    return move_whole_from_map(self, kind, all, error);
}

// A problem with no place of its own is one of the setting.
static void report(const node *self, const char *name, terrain_error *cause, terrain_error **error)
{
    if (error_has_place(cause)) {
        fail_with(error, cause, (error_place){0});
        return;
    }
    node_fail(self, "file", error, terrain_error_status(cause), "%s: %s", name,
              terrain_error_message(cause));
    terrain_error_free(cause);
}

static bool read_each(node *self, const node_loader *loader, input_set *files,
                      const input_list *chosen, shapes_reading *reading, terrain_error **error)
{
    bool is_guessed_metres = false;
    for (size_t i = 0; i < chosen->count; i++) {
        size_t first = reading->result.vertices.count;
        terrain_error *cause = NULL;
        reading->name = chosen->count > 1 ? chosen->items[i]->title : reading->name;
        reading->coordinates = SHAPES_PLAIN;
        *reading->system = '\0';
        shapes_begin(&reading->result, SHAPE_POINTS);
        if (!shapes_read_file(reading, files, chosen->items[i], &cause)) {
            report(self, reading->name, cause, error);
            return false;
        }
        arrival added = {self, loader, reading, .count = reading->result.vertices.count - first};
        added.vertices = added.count ? reading->result.vertices.items + first : NULL;
        if (added.count && loader->world &&
            !move_to_world(&added, &reading->result, &is_guessed_metres, error)) {
            return false;
        }
    }
    if (!reading->result.vertices.count) {
        return node_fail(self, "file", error, TERRAIN_BAD_INPUT, "it holds no points");
    }
    if (reading->unread_widths) {
        observer_warn(loader->observer,
                      "%s: %zu of its features have a width that is not a number of metres, and "
                      "take the node's",
                      self->name, reading->unread_widths);
    }
    if (loader->world && !world_is_closed(loader->world)) {
        warn_if_misplaced(self, loader, shapes_so_far(&reading->result), is_guessed_metres);
    }
    return true;
}

bool drawn_in_file(node *self, const node_loader *loader, shape_kind kind, shapes_builder *to,
                   terrain_error **error)
{
    const node_value *file = node_value_of(self, "file"), *layer = node_value_of(self, "layer");
    shapes_reading reading = {file->text,
                              loader->confidential,
                              loader->limits->path_vertices,
                              loader->limits->graph_bytes,
                              (float)node_number(self, "width"),
                              layer->given ? (int)layer->numbers[0] : 0,
                              kind == SHAPE_POINTS};
    if (file->array) {
        return node_fail(self, "file", error, TERRAIN_BAD_INPUT, "an array holds no shapes");
    }
    terrain_error *cause = NULL;
    input_list chosen = {0};
    input_set *files = inputs_open(file->files, file->file_count, loader->finder, &cause);
    bool read = files && inputs_choose(files, shapes_rank, &chosen, &cause) &&
                read_each(self, loader, files, &chosen, &reading, error) &&
                inputs_sum_sidecars(files, true, &self->sidecars, &cause);
    if (cause) {
        report(self, file->text, cause, error);
    }
    free(chosen.items);
    inputs_close(files);
    *to = reading.result;
    return read;
}
