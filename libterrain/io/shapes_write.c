#include "io/shapes_write.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// NaN if the axis needs a height that the vertex lacks.
static double along_axis(const double row[4], shape_vertex vertex)
{
    double up = row[2] == 0 ? 0 : row[2] * vertex.height;
    return row[0] * vertex.x + row[1] * vertex.y + up + row[3];
}

static size_t written_count(shape_part part)
{
    return part.count + shape_is_closed(part);
}

static shape_vertex vertex_of(shapes all, shape_part part, size_t index)
{
    return all.vertices[part.first + index % part.count];
}

static void write_csv_row(FILE *text, shape_vertex vertex, const shapes_axes *axes)
{
    fprintf(text, "%" PRIu64, vertex.id);
    for (int axis = 0; axis < 3; axis++) {
        double value = along_axis(axes->rows[axis], vertex);
        fputc(',', text);
        if (!isnan(value)) {
            fprintf(text, "%.13g", value);
        }
    }
    fprintf(text, ",%.7g", vertex.width * axes->units_per_metre);
}

static void write_csv(FILE *text, shapes all, const shapes_axes *axes)
{
    bool has_lines = false;
    for (size_t i = 0; i < all.part_count; i++) {
        has_lines |= all.parts[i].kind != SHAPE_POINTS;
    }
    fputs(has_lines ? "id,x,y,z,width,path\n" : "id,x,y,z,width\n", text);
    for (size_t i = 0; i < all.part_count; i++) {
        for (size_t k = 0; k < written_count(all.parts[i]); k++) {
            write_csv_row(text, vertex_of(all, all.parts[i], k), axes);
            if (has_lines) {
                fprintf(text, ",%zu", i + 1);
            }
            fputc('\n', text);
        }
    }
}

static void write_position(FILE *text, shape_vertex vertex, const shapes_axes *axes)
{
    double y = along_axis(axes->rows[1], vertex), z = along_axis(axes->rows[2], vertex);
    fprintf(text, "[%.13g,%.13g", along_axis(axes->rows[0], vertex), isnan(y) ? 0 : y);
    if (!isnan(z)) {
        fprintf(text, ",%.13g", z);
    }
    fputc(']', text);
}

static void write_positions(FILE *text, shapes all, shape_part part, const shapes_axes *axes)
{
    for (size_t k = 0; k < written_count(part); k++) {
        fputc(k ? ',' : '[', text);
        write_position(text, vertex_of(all, part, k), axes);
    }
    fputc(']', text);
}

static void begin_feature(FILE *text, bool is_first, const char *geometry)
{
    fprintf(text, "%s\n{\"type\":\"Feature\",\"geometry\":{\"type\":\"%s\",\"coordinates\":",
            is_first ? "" : ",", geometry);
}

static void write_points(FILE *text, shapes all, shape_part part, const shapes_axes *axes)
{
    for (size_t k = part.first; k < part.first + part.count; k++) {
        shape_vertex point = all.vertices[k];
        begin_feature(text, k == 0, "Point");
        write_position(text, point, axes);
        fprintf(text, "},\"id\":%" PRIu64 ",\"properties\":{\"width\":%.7g}}", point.id,
                point.width * axes->units_per_metre);
    }
}

static void write_line(FILE *text, shapes all, shape_part part, const shapes_axes *axes)
{
    begin_feature(text, part.first == 0, "LineString");
    write_positions(text, all, part, axes);
    fputs("},\"properties\":{\"widths\":", text);
    for (size_t k = 0; k < part.count; k++) {
        fprintf(text, "%c%.7g", k ? ',' : '[',
                vertex_of(all, part, k).width * axes->units_per_metre);
    }
    fputs("]}}", text);
}

// Returns how many parts it wrote: the ring and its holes.
static size_t write_polygon(FILE *text, shapes all, size_t ring, const shapes_axes *axes)
{
    begin_feature(text, ring == 0, "Polygon");
    size_t next = ring;
    do {
        fputc(next == ring ? '[' : ',', text);
        write_positions(text, all, all.parts[next++], axes);
    } while (next < all.part_count && all.parts[next].kind == SHAPE_HOLE);
    fputs("]},\"properties\":{}}", text);
    return next - ring;
}

// Printed directly: a tree of JSON values for a million trees would take a gigabyte.
static void write_geojson(FILE *text, shapes all, const shapes_axes *axes)
{
    fputs("{\"type\":\"FeatureCollection\",\"features\":[", text);
    for (size_t i = 0; i < all.part_count;) {
        if (shape_is_closed(all.parts[i])) {
            i += write_polygon(text, all, i, axes);
        } else if (all.parts[i].kind == SHAPE_LINE) {
            write_line(text, all, all.parts[i++], axes);
        } else {
            write_points(text, all, all.parts[i++], axes);
        }
    }
    fputs("\n]}\n", text);
}

static char *to_text(void (*write)(FILE *, shapes, const shapes_axes *), shapes all,
                     const shapes_axes *axes, size_t *length, terrain_error **error)
{
    char *bytes = NULL;
    FILE *text = open_memstream(&bytes, length);
    if (text) {
        locale_t previous = c_locale_enter();
        write(text, all, axes);
        c_locale_leave(previous);
        bool complete = !ferror(text);
        if (fclose(text) == 0 && complete) {
            return bytes;
        }
    }
    free(bytes);
    fail_no_memory(error);
    return NULL;
}

char *shapes_to_csv(shapes all, shapes_axes axes, size_t *length, terrain_error **error)
{
    return to_text(write_csv, all, &axes, length, error);
}

char *shapes_to_geojson(shapes all, shapes_axes axes, size_t *length, terrain_error **error)
{
    return to_text(write_geojson, all, &axes, length, error);
}
