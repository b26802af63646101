// What every writer of rasters looks like. Rows arrive in bands, so no writer needs the whole
// raster unless its format does.
#pragma once

#include "base/error.h"
#include "io/georeference.h"

#include <stdio.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are written as they are held");

typedef struct {
    double low, high;
} value_range;

typedef struct {
    // What messages call the file.
    const char *name;
    int64_t columns, rows;
    // Floats in a sample: 1, or 4 for a colour.
    int channels;
    // Of a field's values, as in the catalogue; NULL if unknown.
    const char *unit;
    // For a format that `needs_range`.
    value_range range;
    // Of the north-west sample, and between samples, in metres.
    double x, y;
    double spacing_x, spacing_y;
    // The same, as a GIS sees it.
    georeference place;
    // For a mesh: how far it may be from any sample, in metres, and whether bands carry colours.
    double mesh_error;
    bool textured;
} raster_layout;

// Packed rows, in the order of the file.
typedef struct {
    const float *samples;
    int64_t rows;
    const float *texture;
} raster_band;

typedef struct raster_format raster_format;

// The start of every writer's own state, which begins zeroed.
typedef struct {
    const raster_format *format;
    raster_layout layout;
    FILE *stream;
} raster_writer;

struct raster_format {
    const char *name, *extension, *media_type;
    // It stores a field as codes that span a range.
    bool needs_range;
    // The only values that it can store; both zero if it takes any.
    value_range fixed_range;
    bool keeps_voids;
    bool takes_colors;
    bool takes_texture;
    bool only_for_heights;
    bool south_first;
    // Its stream must be a regular file, open for reading too.
    bool seeks;

    size_t writer_size;
    // All but `write` are optional. `release` runs even if `begin` failed.
    bool (*begin)(raster_writer *self, terrain_error **error);
    bool (*write)(raster_writer *self, raster_band band, terrain_error **error);
    bool (*finish)(raster_writer *self, terrain_error **error);
    void (*release)(raster_writer *self);
};

extern const raster_format format_png, format_png8, format_terrain_rgb, format_terrarium;
extern const raster_format format_f32, format_r16, format_raw, format_unity, format_mujoco;
extern const raster_format format_asc, format_tif, format_exr, format_exr_rgb;
extern const raster_format format_glb, format_obj, format_stl;

// The stream stays the caller's.
raster_writer *raster_writer_begin(const raster_format *format, const raster_layout *layout,
                                   FILE *stream, terrain_error **error);
bool raster_writer_finish(raster_writer *self, terrain_error **error);
void raster_writer_free(raster_writer *self);

// These two are for writers.
bool raster_put(raster_writer *self, const void *bytes, size_t count, terrain_error **error);
bool raster_check_sides(const raster_writer *self, int64_t longest, terrain_error **error);

typedef struct {
    char text[56];
} short_text;

// Reads back as the same double, without the noise that 17 digits give to 0.1.
short_text number_text(double value);
// "LO:HI"
short_text range_text(value_range range);
