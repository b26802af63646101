// A grid of heights in a file of any format, read by window. Messages name no file: the caller
// knows what to call it.
#pragma once

#include "base/error.h"
#include "base/hash.h"
#include "io/georeference.h"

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

// Zero is the default of each but `most_cells`.
typedef struct {
    // What people call the file, where that says more than its path.
    const char *name;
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
    uint64_t most_cells;
    // Quote nothing from the file, and open no other.
    bool confidential;
    void (*warn)(void *user, const char *message);
    // Asked before memory is taken for as long as the raster is open.
    bool (*reserve)(void *user, uint64_t bytes);
    void *user;
} raster_options;

typedef struct {
    int64_t columns, rows;
    // Of the file's contents. The options are not part of it.
    hash key;
    // If not, only the type and no-data of `georeference` hold.
    bool placed;
    georeference georeference;
} raster_facts;

typedef struct {
    int64_t column, row, columns, rows;
} raster_part;

typedef struct raster raster;

raster *raster_open(const char *path, const raster_options *options, terrain_error **error);
// A view of packed rows, which must outlive it. It has no key.
raster *raster_of_heights(const float *heights, int64_t columns, int64_t rows,
                          terrain_error **error);
void raster_close(raster *self);

const raster_facts *raster_facts_of(const raster *self);

// Packed rows of metres from the north, with NaN for voids. `part` lies within the raster. Many
// threads may read at once.
bool raster_read(raster *self, raster_part part, float *heights, terrain_error **error);

// True once, after -32768 has been read as a void from a file that names no no-data value.
bool raster_take_void_guess(raster *self);
