// One band of a TIFF's first image. Strips and tiles are both blocks, decoded when first needed.
#include "io/reader.h"

#if TERRAIN_GEOTIFF

#include "base/vectors.h"
#include "io/tiff_blocks_read.h"
#include "io/tiff_tags_read.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_IMAGES_SEARCHED = 64,
    // Bands that make one height: red, green, blue and alpha.
    MOST_BANDS = 4,
};

typedef struct {
    tiff_handle handle;
    bool confidential;
    uint16_t bits, kind, bands;
    bool planar;
    // From 0; `alpha` is -1 if there is none.
    int band, alpha;
    tiff_block_shape block;
    tiff_blocks *blocks;
} tiff_image;

static bool fail_damaged(const tiff_image *image, terrain_error **error)
{
    return reader_fail_damaged(error, image->confidential, "TIFF", image->handle.message);
}

static void free_image(void *state)
{
    tiff_image *image = state;
    tiff_blocks_free(image->blocks);
    tiff_handle_close(&image->handle);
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

// Samples `first`, `first + stride` and so on.
WIDE_VECTORS static void convert(const tiff_image *image, const void *row, size_t first,
                                 size_t stride, size_t count, double *values)
{
#define EACH(value)                                                                                \
    for (size_t i = 0, index = first; i < count; i++, index += stride) {                           \
        values[i] = (double)(value);                                                               \
    }
#define AS(type) ((const type *)row)[index]
    bool real = image->kind == SAMPLEFORMAT_IEEEFP, sign = image->kind == SAMPLEFORMAT_INT;
    if (image->bits == 8) {
        EACH(sign ? AS(int8_t) : AS(uint8_t))
    } else if (image->bits == 16) {
        EACH(real ? half_value(AS(uint16_t)) : sign ? AS(int16_t) : AS(uint16_t))
    } else if (image->bits == 32) {
        EACH(real ? (double)AS(float) : sign ? (double)AS(int32_t) : (double)AS(uint32_t))
    } else if (image->bits == 64) {
        EACH(real ? AS(double) : sign ? (double)AS(int64_t) : (double)AS(uint64_t))
    } else {
        EACH(packed_value(row, index, image->bits))
    }
#undef AS
#undef EACH
}

static uint32_t block_at(const tiff_image *image, int band, int64_t column, int64_t row)
{
    const tiff_block_shape *shape = &image->block;
    return (image->planar ? band * shape->in_plane : 0) +
           (uint32_t)row / shape->rows * shape->across + (uint32_t)column / shape->columns;
}

// `count` samples that lie in one block.
static bool read_span(reader *self, int band, int64_t row, int64_t column, int64_t count,
                      double *values, terrain_error **error)
{
    tiff_image *image = self->state;
    uint32_t block = block_at(image, band, column, row);
    if (TIFFGetStrileByteCount(image->handle.file, block) == 0) {
        // GDAL leaves out blocks that hold nothing.
        for (int64_t i = 0; i < count; i++) {
            values[i] = self->facts.georeference.has_no_data ? NAN : 0;
        }
        return true;
    }
    raster_part part = self->wanted;
    tiff_block_range soon = {
        block_at(image, band, part.column, part.row),
        block_at(image, band, part.column + part.columns - 1, part.row + part.rows - 1)};
    const uint8_t *bytes = tiff_blocks_get(image->blocks, block, soon);
    if (!bytes) {
        return image->handle.ran_out ? fail_no_memory(error) : fail_damaged(image, error);
    }
    size_t stride = image->planar ? 1 : image->bands;
    convert(image, bytes + row % image->block.rows * image->block.row_bytes,
            column % image->block.columns * stride + (image->planar ? 0 : band), stride,
            (size_t)count, values);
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
        span = image->block.columns - (column + done) % image->block.columns;
        span = span < count - done ? span : count - done;
        span = span < 256 ? span : 256;
        if (!read_pixels(self, row, column + done, span, stored + done, other, error)) {
            return false;
        }
    }
    return true;
}

static bool read_sample_type(reader *self, tiff_image *image, terrain_error **error)
{
    TIFFGetFieldDefaulted(image->handle.file, TIFFTAG_BITSPERSAMPLE, &image->bits);
    TIFFGetFieldDefaulted(image->handle.file, TIFFTAG_SAMPLEFORMAT, &image->kind);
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
    TIFFGetField(image->handle.file, TIFFTAG_COMPRESSION, &compression);
    TIFFGetField(image->handle.file, TIFFTAG_PHOTOMETRIC, &colors);
    if (!TIFFIsCODECConfigured(compression)) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "uses TIFF compression %d, which libtiff lacks here; convert it with "
                    "gdal_translate -co COMPRESS=DEFLATE",
                    compression);
    }
    if (colors == PHOTOMETRIC_YCBCR) {
        return (compression == COMPRESSION_JPEG &&
                TIFFSetField(image->handle.file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB)) ||
               fail(error, TERRAIN_BAD_INPUT, "is in YCbCr; convert it with gdal_translate");
    }
    return true;
}

static bool read_bands(reader *self, tiff_image *image, terrain_error **error)
{
    uint16_t layout, extra_count, *extras;
    TIFFGetFieldDefaulted(image->handle.file, TIFFTAG_SAMPLESPERPIXEL, &image->bands);
    TIFFGetFieldDefaulted(image->handle.file, TIFFTAG_PLANARCONFIG, &layout);
    TIFFGetFieldDefaulted(image->handle.file, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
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
    TIFFGetField(image->handle.file, TIFFTAG_IMAGEWIDTH, &columns);
    TIFFGetField(image->handle.file, TIFFTAG_IMAGELENGTH, &rows);
    if (!reader_set_size(self, columns, rows, error)) {
        return false;
    }
    if (TIFFIsTiled(image->handle.file)) {
        TIFFGetField(image->handle.file, TIFFTAG_TILEWIDTH, &image->block.columns);
        TIFFGetField(image->handle.file, TIFFTAG_TILELENGTH, &image->block.rows);
    } else {
        TIFFGetFieldDefaulted(image->handle.file, TIFFTAG_ROWSPERSTRIP, &image->block.rows);
        image->block.columns = columns;
        image->block.rows = image->block.rows < rows ? image->block.rows : rows;
    }
    if (!image->block.columns || !image->block.rows) {
        return fail_damaged(image, error);
    }
    uint64_t row_bits = (uint64_t)image->block.columns * (image->planar ? 1 : image->bands);
    image->block.row_bytes = (row_bits * image->bits + 7) / 8;
    if ((double)image->block.row_bytes * image->block.rows > TIFF_MOST_BLOCK_BYTES) {
        return fail(error, TERRAIN_OVER_LIMIT,
                    "has blocks of over 1 GiB; rewrite it with gdal_translate -co TILED=YES");
    }
    image->block.across = (columns - 1) / image->block.columns + 1;
    image->block.in_plane = image->block.across * ((rows - 1) / image->block.rows + 1);
    return true;
}

static bool check_blocks_and_make_cache(reader *self, tiff_image *image, terrain_error **error)
{
    TIFF *file = image->handle.file;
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
    bool reads_many = image->alpha >= 0 || encoding_packs_rgb(self->encoding);
    image->block.planes = image->planar && reads_many ? MOST_BANDS : 1;
    if (!reader_reserve(self, tiff_blocks_most_bytes(image->block, count), error)) {
        return false;
    }
    image->blocks = tiff_blocks_create(&image->handle, image->block);
    return image->blocks || fail_no_memory(error);
}

// Reading past a mask would turn its voids into heights.
static bool refuse_mask(tiff_image *image, terrain_error **error)
{
    for (int i = 0; i < MOST_IMAGES_SEARCHED && TIFFReadDirectory(image->handle.file); i++) {
        uint32_t purpose = 0;
        if (TIFFGetField(image->handle.file, TIFFTAG_SUBFILETYPE, &purpose) &&
            purpose & FILETYPE_MASK) {
            return fail(error, TERRAIN_BAD_INPUT,
                        "marks its voids with a mask band; turn that into a value with gdalwarp "
                        "-dstnodata");
        }
    }
    return TIFFSetDirectory(image->handle.file, 0) || fail_damaged(image, error);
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
    return (tiff_handle_open(&image->handle, self) || fail_damaged(image, error)) &&
           refuse_mask(image, error) && read_sample_type(self, image, error) &&
           read_compression(image, error) && read_bands(self, image, error) &&
           read_block_size(self, image, error) && check_blocks_and_make_cache(self, image, error) &&
           tiff_read_geo_tags(self, image->handle.file, image->band, error);
}

#else

bool tiff_reader_open(reader *self, terrain_error **error)
{
    (void)self;
    return fail(error, TERRAIN_BAD_INPUT, "is a TIFF, and this build has TERRAIN_GEOTIFF off");
}

#endif
