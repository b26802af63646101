#include "io/reader.h"

#if TERRAIN_GEOTIFF

#include "base/parallel.h"
#include "base/vectors.h"
#include "io/tiff_blocks_read.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

// Touching fresh memory costs a third as much as decoding into it, so the cache is small.
enum { CACHE_BYTES = 1 << 24, ROWS_OF_BLOCKS_KEPT = 4, MOST_SLOTS = 1 << 14 };
// Less than this is not worth a thread, and more than that is not decoded many times at once.
enum { LEAST_BYTES_A_THREAD = 1 << 18, MOST_BYTES_SHARED = 1 << 24, MOST_HELPERS = 15 };

typedef struct {
    uint8_t *bytes;
    // The block's number plus one; 0 while the slot is empty.
    uint32_t held;
} slot;

struct tiff_blocks {
    tiff_handle *main, helpers[MOST_HELPERS];
    tiff_block_shape shape;
    size_t block_bytes;
    bool undoes_predictor;
    slot *slots;
    size_t slot_count;
    // The blocks that are being read ahead.
    uint32_t *queue;
    size_t queued;
    atomic_size_t next;
};

static tmsize_t read_bytes(thandle_t user, void *bytes, tmsize_t count)
{
    tiff_handle *self = user;
    int64_t left = self->source->file_size - self->position;
    count = count < left ? count : left;
    if (count < 0 || !reader_bytes(self->source, self->position, bytes, (size_t)count, NULL)) {
        return 0;
    }
    self->position += count;
    return count;
}

static toff_t size_of(thandle_t user)
{
    return (toff_t)((const tiff_handle *)user)->source->file_size;
}

static toff_t seek(thandle_t user, toff_t offset, int from)
{
    tiff_handle *self = user;
    offset += from == SEEK_END ? size_of(user) : from == SEEK_CUR ? (toff_t)self->position : 0;
    if (offset > INT64_MAX) {
        return (toff_t)-1;
    }
    self->position = (int64_t)offset;
    return offset;
}

static int leave_open(thandle_t user)
{
    (void)user;
    return 0;
}

static int on_error(TIFF *file, void *user, const char *module, const char *format, va_list values)
{
    (void)file, (void)module;
    tiff_handle *self = user;
    if (self && !*self->message) {
        vsnprintf(self->message, sizeof self->message, format, values);
    }
    return 1;
}

bool tiff_handle_open(tiff_handle *self, const reader *source)
{
    *self = (tiff_handle){.source = source};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (options) {
        TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, self);
        TIFFOpenOptionsSetWarningHandlerExtR(options, on_error, NULL);
        TIFFOpenOptionsSetMaxSingleMemAlloc(options, TIFF_MOST_BLOCK_BYTES);
        // It is not mapped, since a mapped file that shrinks would kill the process. libtiff
        // demands a function for writing, and never calls it.
        self->file = TIFFClientOpenExt("TIFF", "rm", self, read_bytes, read_bytes, seek, leave_open,
                                       size_of, NULL, NULL, options);
        TIFFOpenOptionsFree(options);
    }
    return self->file != NULL;
}

void tiff_handle_close(tiff_handle *self)
{
    if (self->file) {
        TIFFClose(self->file);
    }
    self->file = NULL;
}

// libtiff undoes the predictor of floats more slowly than it inflates them.
static bool take_over_predictor(TIFF *file, tiff_block_shape shape)
{
    uint16_t compression = 0, predictor = 0, bits = 0, kind = 0;
    TIFFGetField(file, TIFFTAG_COMPRESSION, &compression);
    TIFFGetField(file, TIFFTAG_BITSPERSAMPLE, &bits);
    TIFFGetField(file, TIFFTAG_SAMPLEFORMAT, &kind);
    bool has_predictor = compression == COMPRESSION_ADOBE_DEFLATE ||
                         compression == COMPRESSION_LZW || compression == COMPRESSION_ZSTD;
    return has_predictor && bits == 32 && kind == SAMPLEFORMAT_IEEEFP &&
           shape.row_bytes == (size_t)shape.columns * 4 && !TIFFIsByteSwapped(file) &&
           TIFFGetField(file, TIFFTAG_PREDICTOR, &predictor) &&
           predictor == PREDICTOR_FLOATINGPOINT &&
           TIFFSetField(file, TIFFTAG_PREDICTOR, PREDICTOR_NONE);
}

// Adobe's TIFF Technical Note 3: the bytes are differenced, in planes from the highest down.
WIDE_VECTORS static void undo_predictor(uint8_t *restrict row, size_t columns,
                                        uint8_t *restrict planes)
{
    uint8_t sum = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < 4 * columns; i++) {
        planes[i] = sum += row[i];
    }
    for (size_t i = 0; i < columns; i++) {
        for (size_t byte = 0; byte < 4; byte++) {
            row[4 * i + byte] = planes[(3 - byte) * columns + i];
        }
    }
}

static slot *slot_of(const tiff_blocks *self, uint32_t block)
{
    return &self->slots[block % self->slot_count];
}

static void decode(const tiff_blocks *self, tiff_handle *handle, uint32_t block)
{
    slot *place = slot_of(self, block);
    size_t row_bytes = self->shape.row_bytes;
    tmsize_t size = (tmsize_t)self->block_bytes, got = 0;
    uint8_t *spare_row = self->undoes_predictor ? malloc(row_bytes) : NULL;
    place->bytes = place->bytes ? place->bytes : calloc(1, self->block_bytes);
    *handle->message = '\0';
    handle->ran_out = !place->bytes || (self->undoes_predictor && !spare_row);
    if (!handle->ran_out) {
        got = (TIFFIsTiled(handle->file) ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
            handle->file, block, place->bytes, size);
    }
    for (tmsize_t done = 0; spare_row && done < got; done += (tmsize_t)row_bytes) {
        undo_predictor(place->bytes + done, self->shape.columns, spare_row);
    }
    free(spare_row);
    place->held = got > 0 ? block + 1 : 0;
}

static bool open_helper(const tiff_blocks *self, tiff_handle *helper)
{
    if (!helper->file && tiff_handle_open(helper, self->main->source) && self->undoes_predictor) {
        take_over_predictor(helper->file, self->shape);
    }
    return helper->file != NULL;
}

// A block that fails here is left for the main handle to fail on, if it is ever asked for.
static void decode_queue(void *shared, size_t thread)
{
    tiff_blocks *self = shared;
    tiff_handle *handle = thread ? &self->helpers[thread - 1] : self->main;
    if (thread && !open_helper(self, handle)) {
        return;
    }
    for (size_t i = self->next++; i < self->queued; i = self->next++) {
        decode(self, handle, self->queue[i]);
    }
}

// Stops before two blocks would share a slot.
static void queue_missing(tiff_blocks *self, uint32_t from, tiff_block_range soon)
{
    uint32_t across = self->shape.across;
    self->queued = 0;
    self->next = 0;
    for (uint64_t block = from; block <= soon.last && block - from < self->slot_count; block++) {
        bool is_wanted =
            block % across >= soon.first % across && block % across <= soon.last % across;
        if (is_wanted && slot_of(self, block)->held != block + 1 &&
            TIFFGetStrileByteCount(self->main->file, block) > 0) {
            self->queue[self->queued++] = (uint32_t)block;
        }
    }
}

static void read_ahead(tiff_blocks *self, uint32_t from, tiff_block_range soon)
{
    queue_missing(self, from, soon);
    size_t threads = self->queued * self->block_bytes / LEAST_BYTES_A_THREAD;
    size_t most = parallel_width() <= MOST_HELPERS ? parallel_width() : MOST_HELPERS + 1;
    if (threads > 1 && self->queued > 1) {
        parallel_for(threads < most ? threads : most, decode_queue, self);
    }
}

const uint8_t *tiff_blocks_get(tiff_blocks *self, uint32_t block, tiff_block_range soon)
{
    const slot *place = slot_of(self, block);
    if (place->held != block + 1 && self->queue) {
        read_ahead(self, block, soon);
    }
    if (place->held != block + 1) {
        decode(self, self->main, block);
    }
    return place->held ? place->bytes : NULL;
}

// Rows are read across the image, with margins, so some rows of blocks should stay if they can.
static size_t count_slots(tiff_block_shape shape, size_t block_bytes)
{
    size_t slots = (size_t)ROWS_OF_BLOCKS_KEPT * shape.planes * shape.across;
    size_t least = CACHE_BYTES / block_bytes, most = TIFF_MOST_BLOCK_BYTES / block_bytes;
    slots = slots < least ? least : slots < most ? slots : most;
    return slots < (size_t)shape.planes ? (size_t)shape.planes
           : slots < MOST_SLOTS         ? slots
                                        : MOST_SLOTS;
}

// Planes would push each other's blocks out, and a helper would not know to convert from YCbCr.
static bool can_read_ahead(const tiff_blocks *self)
{
    uint16_t colors = PHOTOMETRIC_MINISBLACK;
    TIFFGetField(self->main->file, TIFFTAG_PHOTOMETRIC, &colors);
    return self->shape.planes == 1 && colors != PHOTOMETRIC_YCBCR &&
           self->block_bytes <= MOST_BYTES_SHARED;
}

uint64_t tiff_blocks_most_bytes(tiff_block_shape shape, size_t count)
{
    size_t block_bytes = shape.row_bytes * shape.rows, slots = count_slots(shape, block_bytes);
    return (uint64_t)(slots < count ? slots : count) * block_bytes;
}

tiff_blocks *tiff_blocks_create(tiff_handle *handle, tiff_block_shape shape)
{
    tiff_blocks *self = calloc(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    self->main = handle;
    self->shape = shape;
    self->block_bytes = shape.row_bytes * shape.rows;
    self->undoes_predictor = take_over_predictor(handle->file, shape);
    self->slot_count = count_slots(shape, self->block_bytes);
    self->slots = calloc(self->slot_count, sizeof *self->slots);
    self->queue = can_read_ahead(self) ? calloc(self->slot_count, sizeof *self->queue) : NULL;
    if (!self->slots) {
        tiff_blocks_free(self);
        return NULL;
    }
    return self;
}

void tiff_blocks_free(tiff_blocks *self)
{
    if (!self) {
        return;
    }
    for (size_t i = 0; self->slots && i < self->slot_count; i++) {
        free(self->slots[i].bytes);
    }
    for (size_t i = 0; i < MOST_HELPERS; i++) {
        tiff_handle_close(&self->helpers[i]);
    }
    free(self->slots);
    free(self->queue);
    free(self);
}

#endif
