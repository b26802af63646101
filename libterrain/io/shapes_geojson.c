// GeoJSON, RFC 7946. A feature's properties may give its height and width.
#include "base/text.h"
#include "io/shapes_read.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    shapes_reading *reading;
    terrain_error **error;
    char pointer[160];
    // Of the feature being read.
    float height, width;
    const json_t *widths;
} parser;

static error_place here(const parser *self)
{
    return (error_place){self->reading->name, self->pointer[0] ? self->pointer : NULL};
}

static bool refuse(const parser *self, const char *cause)
{
    return fail_at(self->error, TERRAIN_BAD_INPUT, here(self), "%s", cause);
}

static bool read_position(parser *self, const json_t *position, const json_t *width)
{
    const json_t *x = json_array_get(position, 0), *y = json_array_get(position, 1);
    const json_t *z = json_array_get(position, 2);
    if (!json_is_number(x) || !json_is_number(y) || (z && !json_is_number(z))) {
        return refuse(self, "a position must be two or three numbers");
    }
    shape_vertex vertex = {json_number_value(x), json_number_value(y),
                           z ? (float)json_number_value(z) : self->height,
                           json_is_number(width) ? (float)json_number_value(width) : self->width};
    return shapes_read_vertex(self->reading, vertex, here(self), self->error);
}

static bool read_point(parser *self, const json_t *position)
{
    if (self->reading->result.next_kind != SHAPE_POINTS) {
        shapes_begin(&self->reading->result, SHAPE_POINTS);
    }
    return read_position(self, position, NULL);
}

static bool same_place(const json_t *a, const json_t *b)
{
    return json_number_value(json_array_get(a, 0)) == json_number_value(json_array_get(b, 0)) &&
           json_number_value(json_array_get(a, 1)) == json_number_value(json_array_get(b, 1));
}

static bool read_run(parser *self, const json_t *positions, shape_kind kind)
{
    size_t count = json_array_size(positions);
    if (kind != SHAPE_LINE && count > 1 &&
        same_place(json_array_get(positions, 0), json_array_get(positions, count - 1))) {
        count--;
    }
    if (count < (kind == SHAPE_LINE ? 2 : 3)) {
        return refuse(self, kind == SHAPE_LINE ? "a line needs a list of two or more positions"
                                               : "a ring needs a list of three or more positions");
    }
    shapes_begin(&self->reading->result, kind);
    for (size_t i = 0; i < count; i++) {
        if (!read_position(self, json_array_get(positions, i), json_array_get(self->widths, i))) {
            return false;
        }
    }
    return true;
}

static bool read_line(parser *self, const json_t *positions)
{
    return read_run(self, positions, SHAPE_LINE);
}

static bool read_polygon(parser *self, const json_t *rings)
{
    if (!json_is_array(rings)) {
        return refuse(self, "a polygon must be a list of rings");
    }
    for (size_t i = 0; i < json_array_size(rings); i++) {
        if (!read_run(self, json_array_get(rings, i), i ? SHAPE_HOLE : SHAPE_RING)) {
            return false;
        }
    }
    return true;
}

typedef bool reader(parser *self, const json_t *value);

static bool read_each(parser *self, const json_t *object, const char *key, reader *read)
{
    const json_t *list = json_object_get(object, key);
    if (!json_is_array(list)) {
        return fail_at(self->error, TERRAIN_BAD_INPUT, here(self), "\"%s\" must be a list", key);
    }
    size_t end = strlen(self->pointer);
    for (size_t i = 0; i < json_array_size(list); i++) {
        snprintf(self->pointer + end, sizeof self->pointer - end, "/%s/%zu", key, i);
        if (!read(self, json_array_get(list, i))) {
            return false;
        }
    }
    self->pointer[end] = '\0';
    return true;
}

static bool read_properties(parser *self, json_t *properties)
{
    self->height = NAN;
    self->width = self->reading->width;
    self->widths = json_object_get(properties, "widths");
    const char *key;
    json_t *value;
    json_object_foreach(properties, key, value)
    {
        bool is_width = !strcasecmp(key, "width");
        bool is_height = !strcasecmp(key, "height") || !strcasecmp(key, "elevation");
        if (json_is_null(value) || !(is_width || is_height)) {
            continue;
        }
        if (!json_is_number(value)) {
            return fail_at(self->error, TERRAIN_BAD_INPUT, here(self),
                           "the property \"%s\" must be a number of metres, without quotes", key);
        }
        *(is_width ? &self->width : &self->height) = (float)json_number_value(value);
    }
    return true;
}

static bool read_object(parser *self, const json_t *object)
{
    static const struct {
        const char *type;
        reader *read;
    } geometries[] = {{"Point", read_point}, {"LineString", read_line}, {"Polygon", read_polygon}};

    const char *type = json_string_value(json_object_get(object, "type"));
    if (!type) {
        return refuse(self, "expected a GeoJSON object, which has a \"type\"");
    }
    if (!strcmp(type, "FeatureCollection")) {
        return read_each(self, object, "features", read_object);
    }
    if (!strcmp(type, "GeometryCollection")) {
        return read_each(self, object, "geometries", read_object);
    }
    if (!strcmp(type, "Feature")) {
        const json_t *geometry = json_object_get(object, "geometry");
        return json_is_null(geometry) ||
               (read_properties(self, json_object_get(object, "properties")) &&
                read_object(self, geometry));
    }
    bool is_multiple = !strncmp(type, "Multi", strlen("Multi"));
    for (size_t i = 0; i < COUNT_OF(geometries); i++) {
        if (!strcmp(type + (is_multiple ? strlen("Multi") : 0), geometries[i].type)) {
            return is_multiple ? read_each(self, object, "coordinates", geometries[i].read)
                               : geometries[i].read(self, json_object_get(object, "coordinates"));
        }
    }
    return refuse(self, "\"type\" must be a GeoJSON feature, collection, point, line or polygon");
}

bool shapes_read_geojson(shapes_reading *reading, const char *text, terrain_error **error)
{
    json_error_t problem;
    json_t *root = text_to_json(text, strlen(text),
                                JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
    if (!root && json_error_code(&problem) == json_error_out_of_memory) {
        return fail_no_memory(error);
    }
    if (!root) {
        error_place place = {reading->name, NULL, problem.line, problem.column};
        return fail_at(error, TERRAIN_BAD_INPUT, place, "%s",
                       reading->confidential ? "not valid JSON" : problem.text);
    }
    reading->system = SHAPES_ON_A_MAP;
    parser self = {reading, error, .height = NAN, .width = reading->width};
    bool read = read_object(&self, root);
    json_decref(root);
    return read;
}
