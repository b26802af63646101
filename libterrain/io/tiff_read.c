// One band of a TIFF's first image. Strips and tiles are both blocks, decoded when first needed.
#include "io/reader.h"

#if TERRAIN_GEOTIFF

#include "io/tiff_tags_read.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_BLOCK_BYTES = 1 << 30,
    CACHE_BYTES = 1 << 27,
    MOST_SLOTS = 1 << 14,
    MOST_IMAGES_SEARCHED = 64,
    // Bands that make one height: red, green, blue and alpha.
    MOST_BANDS = 4,
};

typedef struct {
    uint8_t *bytes;
    // The block's number plus one; 0 while the slot is empty.
    uint32_t held;
} slot;

typedef struct {
    TIFF *file;
    bool confidential;
    char message[160];
    uint16_t bits, kind, bands;
    bool planar;
    // From 0; `alpha` is -1 if there is none.
    int band, alpha;
    uint32_t block_columns, block_rows, blocks_across, blocks_in_plane;
    size_t row_bytes;
    slot *slots;
    size_t slot_count;
} tiff_image;

static int on_error(TIFF *file, void *user, const char *module, const char *format, va_list values)
{
    (void)file;
    (void)module;
    tiff_image *image = user;
    if (image && !*image->message) {
        vsnprintf(image->message, sizeof image->message, format, values);
    }
    return 1;
}

static bool fail_damaged(const tiff_image *image, terrain_error **error)
{
    return reader_fail_damaged(error, image->confidential, "TIFF", image->message);
}

static void free_image(void *state)
{
    tiff_image *image = state;
    for (size_t i = 0; image->slots && i < image->slot_count; i++) {
        free(image->slots[i].bytes);
    }
    if (image->file) {
        TIFFClose(image->file);
    }
    free(image->slots);
    free(image);
}

static double half_value(unsigned half)
{
    int exponent = (int)(half >> 10 & 31), fraction = (int)(half & 1023);
    double size = exponent == 31  ? NAN
                  : exponent == 0 ? ldexp(fraction, -24)
                                  : ldexp(fraction + 1024, exponent - 25);
    return half & 0x8000 ? -size : size;
}

static uint32_t packed_value(const uint8_t *row, size_t index, unsigned bits)
{
    uint32_t value = 0;
    for (size_t bit = index * bits; bit < (index + 1) * bits; bit++) {
        value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    }
    return value;
}

static double sample_value(const tiff_image *image, const void *row, size_t index)
{
#define AS(type) ((double)((const type *)row)[index])
    bool real = image->kind == SAMPLEFORMAT_IEEEFP, sign = image->kind == SAMPLEFORMAT_INT;
    switch (image->bits) {
    case 8:
        return sign ? AS(int8_t) : AS(uint8_t);
    case 16:
        return real ? half_value((unsigned)AS(uint16_t)) : sign ? AS(int16_t) : AS(uint16_t);
    case 32:
        return real ? AS(float) : sign ? AS(int32_t) : AS(uint32_t);
    case 64:
        return real ? AS(double) : sign ? AS(int64_t) : AS(uint64_t);
    default:
        return packed_value(row, index, image->bits);
    }
#undef AS
}

static const uint8_t *load_block(tiff_image *image, uint32_t block, terrain_error **error)
{
    slot *place = &image->slots[block % image->slot_count];
    if (place->held == block + 1) {
        return place->bytes;
    }
    tmsize_t size = (tmsize_t)(image->row_bytes * image->block_rows);
    if (!place->bytes && !(place->bytes = calloc(1, size))) {
        fail_no_memory(error);
        return NULL;
    }
    *image->message = '\0';
    tmsize_t got = TIFFIsTiled(image->file)
                       ? TIFFReadEncodedTile(image->file, block, place->bytes, size)
                       : TIFFReadEncodedStrip(image->file, block, place->bytes, size);
    place->held = got > 0 ? block + 1 : 0;
    return place->held || fail_damaged(image, error) ? place->bytes : NULL;
}

// `count` samples that lie in one block.
static bool read_span(reader *self, int band, int64_t row, int64_t column, int64_t count,
                      double *values, terrain_error **error)
{
    tiff_image *image = self->state;
    uint32_t block =
        (image->planar ? band * image->blocks_in_plane : 0) +
        (uint32_t)(row / image->block_rows * image->blocks_across + column / image->block_columns);
    if (TIFFGetStrileByteCount(image->file, block) == 0) {
        // GDAL leaves out blocks that hold nothing.
        for (int64_t i = 0; i < count; i++) {
            values[i] = self->facts.georeference.has_no_data ? NAN : 0;
        }
        return true;
    }
    const uint8_t *bytes = load_block(image, block, error);
    if (!bytes) {
        return false;
    }
    bytes += row % image->block_rows * image->row_bytes;
    size_t stride = image->planar ? 1 : image->bands;
    size_t first = column % image->block_columns * stride + (image->planar ? 0 : band);
    for (int64_t i = 0; i < count; i++) {
        values[i] = sample_value(image, bytes, first + i * stride);
    }
    return true;
}

static bool read_pixels(reader *self, int64_t row, int64_t column, int64_t count, double *stored,
                        double *other, terrain_error **error)
{
    const tiff_image *image = self->state;
    bool packed = encoding_packs_rgb(self->encoding);
    bool ok = read_span(self, packed ? 0 : image->band, row, column, count, stored, error);
    for (int band = 1; ok && packed && band < 3; band++) {
        ok = read_span(self, band, row, column, count, other, error);
        for (int64_t i = 0; ok && i < count; i++) {
            stored[i] = stored[i] * 256 + other[i];
        }
    }
    if (ok && image->alpha >= 0) {
        ok = read_span(self, image->alpha, row, column, count, other, error);
        for (int64_t i = 0; ok && i < count; i++) {
            stored[i] = other[i] == 0 ? NAN : stored[i];
        }
    }
    return ok;
}

static bool read_row(reader *self, int64_t row, int64_t column, int64_t count, double *stored,
                     terrain_error **error)
{
    const tiff_image *image = self->state;
    double other[256];
    for (int64_t done = 0, span; done < count; done += span) {
        span = image->block_columns - (column + done) % image->block_columns;
        span = span < count - done ? span : count - done;
        span = span < 256 ? span : 256;
        if (!read_pixels(self, row, column + done, span, stored + done, other, error)) {
            return false;
        }
    }
    return true;
}

static bool open_file(reader *self, tiff_image *image, terrain_error **error)
{
    int descriptor = fcntl(self->descriptor, F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0) {
        return fail_reading(error, NULL);
    }
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (options) {
        TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, image);
        TIFFOpenOptionsSetWarningHandlerExtR(options, on_error, NULL);
        TIFFOpenOptionsSetMaxSingleMemAlloc(options, MOST_BLOCK_BYTES);
        // "m": a mapped file that shrinks would kill the process.
        image->file = TIFFFdOpenExt(descriptor, "TIFF", "rm", options);
        TIFFOpenOptionsFree(options);
    }
    if (!image->file) {
        close(descriptor);
    }
    return image->file || fail_damaged(image, error);
}

static bool read_sample_type(reader *self, tiff_image *image, terrain_error **error)
{
    TIFFGetFieldDefaulted(image->file, TIFFTAG_BITSPERSAMPLE, &image->bits);
    TIFFGetFieldDefaulted(image->file, TIFFTAG_SAMPLEFORMAT, &image->kind);
    int bits = image->bits;
    bool real = image->kind == SAMPLEFORMAT_IEEEFP, sign = image->kind == SAMPLEFORMAT_INT;
    bool plain = image->kind == SAMPLEFORMAT_UINT || image->kind == SAMPLEFORMAT_VOID;
    bool wide = bits == 16 || bits == 32 || bits == 64;
    if (!((real && wide) || (sign && (wide || bits == 8)) ||
          (plain && (wide || (bits >= 1 && bits < 32 && bits != 24))))) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "has %d-bit %ssamples; convert it with gdal_translate -ot Float32", bits,
                    real || sign || plain ? "" : "complex ");
    }
    self->full_scale = real ? 1 : plain && bits <= 16 ? (1 << bits) - 1 : 0;
    self->facts.georeference.type = bits == 64   ? SAMPLE_FLOAT64
                                    : real       ? SAMPLE_FLOAT32
                                    : bits <= 8  ? (sign ? SAMPLE_INT8 : SAMPLE_UINT8)
                                    : bits <= 16 ? (sign ? SAMPLE_INT16 : SAMPLE_UINT16)
                                                 : (sign ? SAMPLE_INT32 : SAMPLE_UINT32);
    return true;
}

static bool read_compression(tiff_image *image, terrain_error **error)
{
    uint16_t compression = COMPRESSION_NONE, colors = PHOTOMETRIC_MINISBLACK;
    TIFFGetField(image->file, TIFFTAG_COMPRESSION, &compression);
    TIFFGetField(image->file, TIFFTAG_PHOTOMETRIC, &colors);
    if (!TIFFIsCODECConfigured(compression)) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "uses TIFF compression %d, which libtiff lacks here; convert it with "
                    "gdal_translate -co COMPRESS=DEFLATE",
                    compression);
    }
    if (colors == PHOTOMETRIC_YCBCR) {
        return (compression == COMPRESSION_JPEG &&
                TIFFSetField(image->file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB)) ||
               fail(error, TERRAIN_BAD_INPUT, "is in YCbCr; convert it with gdal_translate");
    }
    return true;
}

static bool read_bands(reader *self, tiff_image *image, terrain_error **error)
{
    uint16_t layout, extra_count, *extras;
    TIFFGetFieldDefaulted(image->file, TIFFTAG_SAMPLESPERPIXEL, &image->bands);
    TIFFGetFieldDefaulted(image->file, TIFFTAG_PLANARCONFIG, &layout);
    TIFFGetFieldDefaulted(image->file, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    image->planar = layout == PLANARCONFIG_SEPARATE;
    image->band = self->options->channel ? self->options->channel - 1 : 0;
    image->alpha = -1;
    for (int i = 0; i < extra_count && extra_count <= image->bands; i++) {
        int band = image->bands - extra_count + i;
        if (extras[i] != EXTRASAMPLE_UNSPECIFIED && band != image->band) {
            image->alpha = band;
        }
    }
    if (image->bands - (image->alpha >= 0) > 1 && !self->options->channel && !self->encoding) {
        reader_warn(self,
                    "has %d bands, and the first is read as heights; set \"channel\", or "
                    "\"encoding\" if it is Terrain-RGB or Terrarium",
                    image->bands);
    }
    return reader_check_channels(self, image->bands, image->bits, error);
}

static bool read_block_size(reader *self, tiff_image *image, terrain_error **error)
{
    uint32_t columns = 0, rows = 0;
    TIFFGetField(image->file, TIFFTAG_IMAGEWIDTH, &columns);
    TIFFGetField(image->file, TIFFTAG_IMAGELENGTH, &rows);
    if (!reader_set_size(self, columns, rows, error)) {
        return false;
    }
    if (TIFFIsTiled(image->file)) {
        TIFFGetField(image->file, TIFFTAG_TILEWIDTH, &image->block_columns);
        TIFFGetField(image->file, TIFFTAG_TILELENGTH, &image->block_rows);
    } else {
        TIFFGetFieldDefaulted(image->file, TIFFTAG_ROWSPERSTRIP, &image->block_rows);
        image->block_columns = columns;
        image->block_rows = image->block_rows < rows ? image->block_rows : rows;
    }
    if (!image->block_columns || !image->block_rows) {
        return fail_damaged(image, error);
    }
    uint64_t row_bits = (uint64_t)image->block_columns * (image->planar ? 1 : image->bands);
    image->row_bytes = (row_bits * image->bits + 7) / 8;
    if ((double)image->row_bytes * image->block_rows > MOST_BLOCK_BYTES) {
        return fail(error, TERRAIN_OVER_LIMIT,
                    "has blocks of over 1 GiB; rewrite it with gdal_translate -co TILED=YES");
    }
    image->blocks_across = (columns - 1) / image->block_columns + 1;
    image->blocks_in_plane = image->blocks_across * ((rows - 1) / image->block_rows + 1);
    return true;
}

static bool check_blocks_and_make_cache(reader *self, tiff_image *image, terrain_error **error)
{
    TIFF *file = image->file;
    uint32_t count = TIFFIsTiled(file) ? TIFFNumberOfTiles(file) : TIFFNumberOfStrips(file);
    uint64_t size = self->file_size;
    if (count == 0) {
        return fail_damaged(image, error);
    }
    for (uint32_t block = 0; block < count; block++) {
        int failed = 0;
        uint64_t bytes = TIFFGetStrileByteCountWithErr(file, block, &failed);
        if (failed || bytes > size || (bytes && TIFFGetStrileOffset(file, block) > size - bytes)) {
            return fail(error, TERRAIN_BAD_INPUT, "is truncated: block %u of %u lies past its end",
                        block + 1, count);
        }
    }
    // Rows are read across the image, so a whole row of blocks should stay, if it can.
    size_t block_bytes = image->row_bytes * image->block_rows;
    size_t slots = CACHE_BYTES / block_bytes, least = image->planar ? MOST_BANDS : 1;
    size_t across = least * image->blocks_across;
    slots = slots < across && across <= MOST_BLOCK_BYTES / block_bytes ? across : slots;
    image->slot_count = slots < least ? least : slots < MOST_SLOTS ? slots : MOST_SLOTS;
    image->slots = calloc(image->slot_count, sizeof *image->slots);
    return image->slots || fail_no_memory(error);
}

// Reading past a mask would turn its voids into heights.
static bool refuse_mask(tiff_image *image, terrain_error **error)
{
    for (int i = 0; i < MOST_IMAGES_SEARCHED && TIFFReadDirectory(image->file); i++) {
        uint32_t purpose = 0;
        if (TIFFGetField(image->file, TIFFTAG_SUBFILETYPE, &purpose) && purpose & FILETYPE_MASK) {
            return fail(error, TERRAIN_BAD_INPUT,
                        "marks its voids with a mask band; turn that into a value with gdalwarp "
                        "-dstnodata");
        }
    }
    return TIFFSetDirectory(image->file, 0) || fail_damaged(image, error);
}

bool tiff_reader_open(reader *self, terrain_error **error)
{
    tiff_image *image = self->state = calloc(1, sizeof *image);
    if (!image) {
        return fail_no_memory(error);
    }
    self->read_row = read_row;
    self->free_state = free_image;
    image->confidential = self->options->confidential;
    return open_file(self, image, error) && refuse_mask(image, error) &&
           read_sample_type(self, image, error) && read_compression(image, error) &&
           read_bands(self, image, error) && read_block_size(self, image, error) &&
           check_blocks_and_make_cache(self, image, error) &&
           tiff_read_geo_tags(self, image->file, image->band, error);
}

#else

bool tiff_reader_open(reader *self, terrain_error **error)
{
    (void)self;
    return fail(error, TERRAIN_BAD_INPUT, "is a TIFF, and this build has TERRAIN_GEOTIFF off");
}

#endif
