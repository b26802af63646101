// A TIFF's strips or tiles, which are both blocks here: decoded on all cores, and kept for a while.
#pragma once

#include "io/reader.h"

#include <tiffio.h>

enum { TIFF_MOST_BLOCK_BYTES = 1 << 30 };

// One opening of the file, with a position of its own. It must not move while open.
typedef struct {
    TIFF *file;
    const reader *source;
    int64_t position;
    // libtiff's first error.
    char message[160];
    // The last block found no memory.
    bool ran_out;
} tiff_handle;

bool tiff_handle_open(tiff_handle *self, const reader *source);
void tiff_handle_close(tiff_handle *self);

typedef struct {
    uint32_t columns, rows;
    uint32_t across, in_plane;
    size_t row_bytes;
    // How many planes are read together.
    int planes;
} tiff_block_shape;

// The blocks of one plane that will be wanted soon: a rectangle, from its first to its last.
typedef struct {
    uint32_t first, last;
} tiff_block_range;

typedef struct tiff_blocks tiff_blocks;

// `handle` stays the caller's, and must last. NULL if memory runs out.
tiff_blocks *tiff_blocks_create(tiff_handle *handle, tiff_block_shape shape);
// What may be kept of a file with `count` such blocks.
uint64_t tiff_blocks_most_bytes(tiff_block_shape shape, size_t count);
void tiff_blocks_free(tiff_blocks *self);

// Its bytes until the next call, or NULL with the cause in the handle.
const uint8_t *tiff_blocks_get(tiff_blocks *self, uint32_t block, tiff_block_range soon);
