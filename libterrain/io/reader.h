// What the reader of one format does for raster.c.
#pragma once

#include "io/raster.h"

#include <sys/types.h>

typedef struct reader reader;

struct reader {
    // Given to the reader. `options` lasts only while it opens.
    const char *path;
    const raster_options *options;
    int descriptor;
    int64_t file_size;
    // What `read_row` is being called for, with rows counted as in the file.
    raster_part wanted;

    // Set by the reader.
    raster_facts facts;
    raster_encoding encoding;
    bool south_first;
    // The highest code of an unsigned image, 1 for floats, and 0 if a range makes no sense.
    double full_scale;
    // Height is stored value * scale + offset, in units of `height_unit` metres (0 if unstated).
    double scale, offset, height_unit;
    // Values as stored, with NaN where the image is transparent. Calls never overlap.
    bool (*read_row)(reader *self, int64_t row, int64_t column, int64_t count, double *stored,
                     terrain_error **error);
    // Called even if opening fails.
    void (*free_state)(void *state);
    void *state;
};

bool png_reader_open(reader *self, terrain_error **error);
bool tiff_reader_open(reader *self, terrain_error **error);
bool exr_reader_open(reader *self, terrain_error **error);
bool asc_reader_open(reader *self, terrain_error **error);
bool hgt_reader_open(reader *self, terrain_error **error);
bool r16_reader_open(reader *self, terrain_error **error);
bool f32_reader_open(reader *self, terrain_error **error);

// Picks the format from the options, the name and the first bytes, and opens its reader.
bool reader_open(reader *self, terrain_error **error);

// Sets the size, or refuses it. A reader calls it before it allocates.
bool reader_set_size(reader *self, int64_t columns, int64_t rows, terrain_error **error);
// Asks for the memory that the reader's state will take, once the size is set.
bool reader_reserve(const reader *self, uint64_t bytes, terrain_error **error);
// Refuses a `channel` or an encoding that an image with these channels does not have.
bool reader_check_channels(const reader *self, int channels, int bits, terrain_error **error);
void reader_warn(const reader *self, const char *format, ...) PRINTF_LIKE(2);
// The last part of the file's name or, if that has no extension, of its path.
const char *reader_file_name(const reader *self);
// Exactly `count` bytes, or an error.
bool reader_bytes(const reader *self, int64_t offset, void *bytes, size_t count,
                  terrain_error **error);
// A library's words about a file may quote it.
bool reader_fail_damaged(terrain_error **error, bool confidential, const char *kind,
                         const char *detail);

static inline bool encoding_packs_rgb(raster_encoding encoding)
{
    return encoding == RASTER_MAPBOX || encoding == RASTER_TERRARIUM;
}
