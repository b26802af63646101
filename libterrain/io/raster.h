// A grid of heights or colours, read by window from files of any format. Messages go on from the
// files' name, which the caller knows.
#pragma once

#include "io/georeference.h"
#include "io/inputs.h"

#include <stdatomic.h>

typedef enum {
    RASTER_ANY,
    RASTER_PNG,
    RASTER_TIFF,
    RASTER_EXR,
    RASTER_ASC,
    RASTER_HGT,
    RASTER_R16,
    RASTER_F32,
} raster_kind;

typedef enum { RASTER_AS_TAGGED, RASTER_PLAIN, RASTER_MAPBOX, RASTER_TERRARIUM } raster_encoding;

typedef enum { CELLS_AS_TAGGED, CELLS_IN_METRES, CELLS_IN_FEET, CELLS_IN_DEGREES } raster_cell_unit;

typedef struct raster_crop {
    // West, south, east and north.
    double edges[4];
    // In longitude and latitude, not in the raster's own coordinates.
    bool in_degrees;
} raster_crop;

// Zero is the default of each but `most_cells`.
typedef struct {
    raster_kind format;
    raster_encoding encoding;
    raster_cell_unit cell_unit;
    // From 1.
    int channel;
    // The heights of an image's lowest and highest code, or of 0 and 1 in floats.
    bool has_range;
    double range[2];
    // Multiplies heights, in place of the unit that the file states.
    double scale;
    // A stored value that marks voids, besides the file's own.
    bool has_no_data;
    double no_data;
    // For files with no header.
    int64_t columns, rows;
    bool big_endian;
    bool south_first;
    // The caller will size the cells, so the file need not.
    bool sized_by_caller;
    // Values are labels, which must never be blended.
    bool picks;
    const raster_crop *crop;
    // What is computed from it will be written in its coordinate system.
    bool wants_keys;
    uint64_t most_cells;
    // Quote nothing from a file.
    bool confidential;
    // Is set when -32768 is read as a void from a file that names no no-data value. It must outlive
    // the raster.
    atomic_bool *guessed_a_void;
    void (*warn)(void *user, const char *message);
    // Asked before memory is taken for as long as the raster is open.
    bool (*reserve)(void *user, uint64_t bytes);
    void *user;
} raster_options;

typedef struct {
    int64_t columns, rows;
    // Of the file, if it is rotated and has been set north up; else 0.
    int64_t turned_columns, turned_rows;
    // If not, only the type and no-data of `georeference` hold.
    bool placed;
    georeference georeference;
    // The values of an image's lowest and highest code, or else 0 and 1.
    double black, white;
    // Its values are an image's codes as they are stored, with nothing to say what they mean.
    bool holds_codes;
    // It has layers other than its values.
    bool has_colors;
    // Its layer of alpha is a fourth band that is no opacity, such as an air photograph's infrared.
    bool alpha_is_data;
    // To be told to whoever uses its values, if it has channels and none was chosen; or empty.
    char doubt[80];
    // Of what each file's stored values are taken to mean and where they lie, whoever said so.
    hash meaning;
} raster_facts;

typedef struct {
    int64_t column, row, columns, rows;
} raster_part;

// Values are in metres if they are heights. The others run from 0 to 1, and have no voids of their
// own.
typedef enum { LAYER_VALUES, LAYER_RED, LAYER_GREEN, LAYER_BLUE, LAYER_ALPHA } raster_layer;

typedef struct raster raster;

// The start of each kind of raster: a file, a mosaic, a warp, or samples in memory.
struct raster {
    raster_facts facts;
    bool (*read)(raster *self, raster_layer layer, raster_part part, float *samples,
                 terrain_error **error);
    // Optional. Lets go of descriptors and caches until the next read.
    void (*rest)(raster *self);
    void (*close)(raster *self);
    // What it may take while it is not at rest.
    uint64_t working_bytes;
};

// One raster of all that `files` lists, north up. They must outlive it.
raster *raster_open(input_set *files, const raster_options *options, terrain_error **error);
// A view of packed rows, which must outlive it.
raster *raster_of_heights(const float *heights, int64_t columns, int64_t rows,
                          terrain_error **error);
// Takes over `source`, even if it fails. A small one is read whole and then needs no file.
raster *raster_preload(raster *source, const raster_options *options, terrain_error **error);
void raster_rest(raster *self);
void raster_close(raster *self);

// Packed rows from the north, with NaN for voids. `part` lies within the raster. Many threads may
// read at once.
static inline bool raster_read(raster *self, raster_layer layer, raster_part part, float *samples,
                               terrain_error **error)
{
    return self->read(self, layer, part, samples, error);
}

// For the kinds of raster.

// Up to this many cells a raster is read whole when it is opened.
enum { RASTER_MOST_CELLS_HELD = 1 << 21 };

// What SRTM uses for a void. Converters often keep it and lose the tag.
#define CUSTOMARY_VOID (-32768.0)

// It has no columns or no rows, or fewer, if they do not meet.
raster_part raster_overlap(raster_part a, raster_part b);
// Sets the size, or refuses it.
bool raster_set_size(raster_facts *facts, double columns, double rows,
                     const raster_options *options, terrain_error **error);
bool raster_reserve(const raster_options *options, uint64_t bytes, terrain_error **error);
