// The reader of every raster format that goes through GDAL.
#include "base/vectors.h"
#include "io/gis/dataset.h"
#include "io/gis/decode.h"
#include "io/gis/describe.h"
#include "io/gis/float_blocks.h"
#include "io/gis/gate.h"
#include "io/readers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A panel is at least this wide and has at least this many cells, so that a call to GDAL is worth
// its cost. Those of a mosaic are wider, since its sources may be in strips.
enum { PANEL_COLUMNS = 256, MOSAIC_PANEL_COLUMNS = 2048, PANEL_CELLS = 1 << 16 };

WIDE_VECTORS static void widen(const float *samples, int64_t count, double *values)
{
    for (int64_t i = 0; i < count; i++) {
        values[i] = samples[i];
    }
}

static const void *samples_at(reader *self, int64_t row, int64_t column, int64_t *count,
                              terrain_error **error)
{
    const gis_image *image = self->state;
    panel_shape shape = image->shape;
    int64_t within = column % shape.columns;
    *count = shape.columns - within < *count ? shape.columns - within : *count;
    const char *panel = panels_get(image->cache, self->layer, column, row, self->wanted, error);
    return panel ? panel + (row % shape.rows * shape.columns + within) * shape.sample_bytes : NULL;
}

static const float *view_row(reader *self, int64_t row, int64_t column, int64_t *count,
                             terrain_error **error)
{
    return samples_at(self, row, column, count, error);
}

static bool read_row(reader *self, int64_t row, int64_t column, int64_t count, double *stored,
                     terrain_error **error)
{
    for (int64_t done = 0, span; done < count; done += span) {
        span = count - done;
        const void *samples = samples_at(self, row, column + done, &span, error);
        if (!samples) {
            return false;
        }
        if (self->view_row) {
            widen(samples, span, stored + done);
        } else {
            memcpy(stored + done, samples, span * sizeof(double));
        }
    }
    return true;
}

// Of the integers that the band stores, which may be fewer than its type has.
static int bits_of(GDALRasterBandH band)
{
    const char *stated = gdal.GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE");
    long bits = stated ? strtol(stated, NULL, 10) : 0;
    int most = gdal.GDALGetDataTypeSizeBits(gdal.GDALGetRasterDataType(band));
    return bits >= 1 && bits < most ? (int)bits : most;
}

static bool read_sample_type(reader *self, GDALRasterBandH band, terrain_error **error)
{
    gis_image *image = self->state;
    GDALDataType type = gdal.GDALGetRasterDataType(band);
    if (gdal.GDALDataTypeIsComplex(type)) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "has complex samples; convert it with gdal_translate -ot Float32");
    }
    const char *pixels = gdal.GDALGetMetadataItem(band, "PIXELTYPE", "IMAGE_STRUCTURE");
    image->has_signed_bytes = type == GDT_Byte && pixels && strcmp(pixels, "SIGNEDBYTE") == 0;
    int size = gdal.GDALGetDataTypeSizeBits(type), bits = bits_of(band);
    bool real = gdal.GDALDataTypeIsFloating(type);
    bool sign = gdal.GDALDataTypeIsSigned(type) || image->has_signed_bytes;
    image->shape.sample_bytes = size > (real ? 32 : 16) ? sizeof(double) : sizeof(float);
    self->view_row = image->shape.sample_bytes == sizeof(float) ? view_row : NULL;
    image->full_scale = self->full_scale = real ? 1 : !sign && bits <= 16 ? (1 << bits) - 1 : 0;
    self->facts.georeference.type = size == 64   ? SAMPLE_FLOAT64
                                    : real       ? SAMPLE_FLOAT32
                                    : size <= 8  ? (sign ? SAMPLE_INT8 : SAMPLE_UINT8)
                                    : size <= 16 ? (sign ? SAMPLE_INT16 : SAMPLE_UINT16)
                                                 : (sign ? SAMPLE_INT32 : SAMPLE_UINT32);
    int has_no_data = 0;
    double marker = gdal.GDALGetRasterNoDataValue(band, &has_no_data);
    // Samples that are huge are voids anyway.
    image->rough_void = real && has_no_data && fabs(marker) < 1e30 ? marker : NAN;
    return true;
}

static void find_voids(reader *self, GDALDatasetH dataset)
{
    gis_image *image = self->state;
    int flags = gdal.GDALGetMaskFlags(gdal.GDALGetRasterBand(dataset, image->band));
    image->has_mask = !(flags & (GMF_ALL_VALID | GMF_ALPHA)) && flags != GMF_NODATA;
    GDALRasterBandH last = gdal.GDALGetRasterBand(dataset, image->bands);
    bool has_alpha =
        image->bands > 1 && gdal.GDALGetRasterColorInterpretation(last) == GCI_AlphaBand;
    image->alpha = has_alpha && reader_takes_alpha_for_voids(self, image->bands) ? image->bands : 0;
    self->has_mask = image->has_mask || image->alpha;
    if (image->bands - has_alpha > 1 && !self->options->channel && !self->encoding) {
        snprintf(self->facts.doubt, sizeof self->facts.doubt,
                 "has %d bands, and the first is read as heights", image->bands);
    }
    self->facts.has_colors =
        self->full_scale > 0 &&
        (image->bands >= 3 || has_alpha ||
         gdal.GDALGetRasterColorTable(gdal.GDALGetRasterBand(dataset, 1)) != NULL);
}

static int band_called(GDALDatasetH dataset, GDALColorInterp role)
{
    int band = gdal.GDALGetRasterCount(dataset);
    while (band > 0 &&
           gdal.GDALGetRasterColorInterpretation(gdal.GDALGetRasterBand(dataset, band)) != role) {
        band--;
    }
    return band;
}

// By what the bands are called, or else by their order.
static void find_colors(reader *self, GDALDatasetH dataset)
{
    gis_image *image = self->state;
    int called[] = {band_called(dataset, GCI_RedBand), band_called(dataset, GCI_GreenBand),
                    band_called(dataset, GCI_BlueBand), band_called(dataset, GCI_AlphaBand)};
    bool is_rgb = called[0] && called[1] && called[2];
    for (int i = 0; i < 4; i++) {
        image->color_bands[i] =
            is_rgb && called[i] ? called[i] : channel_of_layer(LAYER_RED + i, image->bands) + 1;
    }
    self->facts.alpha_is_data = is_rgb && image->bands >= 4 && !called[3];
    int has_code = 0;
    double code = gdal.GDALGetRasterNoDataValue(gdal.GDALGetRasterBand(dataset, 1), &has_code);
    image->clear_code = has_code && image->bands == 3 ? code : NAN;
}

static int64_t round_up(int64_t value, int64_t step)
{
    return (value + step - 1) / step * step;
}

static void shape_panels(reader *self, GDALDatasetH dataset, bool is_mosaic)
{
    gis_image *image = self->state;
    int columns = 1, rows = 1;
    gdal.GDALGetBlockSize(gdal.GDALGetRasterBand(dataset, image->band), &columns, &rows);
    int64_t wanted = is_mosaic ? MOSAIC_PANEL_COLUMNS : PANEL_COLUMNS;
    image->shape.columns =
        round_up(wanted < self->facts.columns ? wanted : self->facts.columns, columns);
    wanted = is_mosaic ? PANEL_COLUMNS : (PANEL_CELLS - 1) / image->shape.columns + 1;
    image->shape.rows = round_up(wanted < self->facts.rows ? wanted : self->facts.rows, rows);
    image->has_float_blocks =
        image->shape.columns == columns && float_blocks_apply(dataset, self->file);
}

static bool describe(reader *self, GDALDatasetH dataset, terrain_error **error)
{
    gis_image *image = self->state;
    image->file = self->file;
    image->bands = gdal.GDALGetRasterCount(dataset);
    image->band = self->options->channel ? self->options->channel : 1;
    image->packs_rgb = encoding_packs_rgb(self->encoding);
    if (!reader_set_size(self, gdal.GDALGetRasterXSize(dataset), gdal.GDALGetRasterYSize(dataset),
                         error) ||
        !reader_check_channels(self, image->bands, bits_of(gdal.GDALGetRasterBand(dataset, 1)),
                               error)) {
        return false;
    }
    GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, image->band);
    if (!read_sample_type(self, band, error) || !describe_grid(self, dataset, error)) {
        return false;
    }
    describe_meaning(self, dataset, band);
    find_voids(self, dataset);
    find_colors(self, dataset);
    // One band's marker is not a packed height.
    self->facts.georeference.has_no_data &= !image->packs_rgb;
    // GDAL would take a map in Web Mercator, say, for a local grid in metres.
    return !gdal_present_visit()->lacks_database ||
           fail(error, TERRAIN_BAD_INPUT, "has a coordinate system, but " GDAL_LACKS_DATABASE);
}

static bool open_image(reader *self, terrain_error **error)
{
    gis_image *image = self->state;
    GDALDatasetH dataset = dataset_open_checked(self->file, self->options, 0, error);
    if (!dataset) {
        return false;
    }
    if (!describe(self, dataset, error)) {
        gdal.GDALClose(dataset);
        return false;
    }
    const char *driver = gdal.GDALGetDriverShortName(gdal.GDALGetDatasetDriver(dataset));
    bool is_mosaic = strcmp(driver, "VRT") == 0;
    shape_panels(self, dataset, is_mosaic);
    bool is_seekable = !self->file->member && (is_mosaic || strcmp(driver, "GTiff") == 0);
    image->cache = panels_create((panel_source){self->files, self->file, self->confidential,
                                                self->facts.columns, self->facts.rows, image->shape,
                                                is_seekable, self->is_tile, decode_panel, image},
                                 dataset);
    if (!image->cache) {
        return fail_no_memory(error);
    }
    self->working_bytes = panels_most_bytes(image->cache);
    return true;
}

static void rest(void *state)
{
    panels_rest(((gis_image *)state)->cache);
}

static void free_image(void *state)
{
    panels_free(((gis_image *)state)->cache);
    free(state);
}

bool gis_reader_open(reader *self, terrain_error **error)
{
    self->read_row = read_row;
    self->rest = rest;
    self->free_state = free_image;
    if (!(self->state = calloc(1, sizeof(gis_image)))) {
        return fail_no_memory(error);
    }
    gdal_visit visit;
    if (!gate_enter(&visit, self->files, self->confidential, error)) {
        return false;
    }
    bool ok = open_image(self, error);
    gdal_leave(&visit);
    return ok;
}
