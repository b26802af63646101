// What the reader of one format does for raster_file.c.
#pragma once

#include "io/raster.h"

typedef struct reader reader;

struct reader {
    // Given to the reader. `options` lasts only while it opens.
    input_set *files;
    input_file *file;
    const raster_options *options;
    bool confidential;
    // It is one of several, which share the memory for caches.
    bool is_tile;
    // What `read_row` is being called for, with rows counted as in the file.
    raster_layer layer;
    raster_part wanted;

    // Set by the reader.
    raster_facts facts;
    raster_encoding encoding;
    bool south_first;
    // If rows do not run east: x and y of the first corner, and their change with column and row,
    // in the order of GDAL's geotransform. `facts` then holds only the coordinate system.
    bool is_turned;
    double turn[6];
    // The highest code of an unsigned image, 1 for floats, and 0 if a range makes no sense.
    double full_scale;
    // Height is stored value * scale + offset, in units of `height_unit` metres (0 if unstated).
    double scale, offset, height_unit;
    // Values count downwards.
    bool holds_depths;
    // A mask or transparency can make voids of cells, whatever they store.
    bool has_mask;
    // Values as stored, with NaN where the image is transparent. Calls never overlap.
    bool (*read_row)(reader *self, int64_t row, int64_t column, int64_t count, double *stored,
                     terrain_error **error);
    // Optional, for the same values if it holds them as floats: points at the first, and lessens
    // `*count` to those that follow it there. NULL if it fails.
    const float *(*view_row)(reader *self, int64_t row, int64_t column, int64_t *count,
                             terrain_error **error);
    // All has been read, and the file is not needed again.
    bool is_in_memory;
    // As in a raster.
    uint64_t working_bytes;
    void (*rest)(void *state);
    // Called even if opening fails.
    void (*free_state)(void *state);
    void *state;

    // For reader_bytes(): the open file, or all of an archive's member.
    FILE *stream;
    char *unpacked;
};

// In readers.c: picks the format from the options, the name and the first bytes, and opens it.
bool reader_open(reader *self, terrain_error **error);
// For inputs_choose().
int reader_rank(const char *title);

// In raster_file.c. Rows that do not run east are resampled so that they do.
raster *raster_of_file(input_set *files, input_file *file, const raster_options *options,
                       bool is_tile, terrain_error **error);

// Sets the size, or refuses it. A reader calls it before it allocates.
bool reader_set_size(reader *self, int64_t columns, int64_t rows, terrain_error **error);
// Asks for the memory that the reader's state will keep, once the size is set.
bool reader_reserve(const reader *self, uint64_t bytes, terrain_error **error);
// Refuses a `channel` or an encoding that an image with these channels does not have.
bool reader_check_channels(const reader *self, int channels, int bits, terrain_error **error);
// In a weight map the fourth of four channels is a layer like the others, and marks no voids.
bool reader_takes_alpha_for_voids(const reader *self, int channels);
void reader_warn(const reader *self, const char *format, ...) PRINTF_LIKE(2);
// Exactly `count` bytes, or an error.
bool reader_bytes(reader *self, int64_t offset, void *bytes, size_t count, terrain_error **error);
// Closes what reader_bytes() opened.
void reader_release_bytes(reader *self);
// A library's words about a file may quote it.
bool reader_fail_damaged(terrain_error **error, bool confidential, const char *kind,
                         const char *detail);

static inline bool encoding_packs_rgb(raster_encoding encoding)
{
    return encoding == RASTER_MAPBOX || encoding == RASTER_TERRARIUM;
}

// The channel, from 0, that holds a colour layer of grey or RGB, each with or without alpha; -1 for
// an alpha that is not there.
static inline int channel_of_layer(raster_layer layer, int channels)
{
    if (layer == LAYER_ALPHA) {
        return channels == 2 ? 1 : channels >= 4 ? 3 : -1;
    }
    return channels >= 3 ? (int)layer - LAYER_RED : 0;
}
