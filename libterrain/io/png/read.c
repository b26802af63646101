// PNG through libpng's row interface, which leaves the stored integers alone. The simplified one
// would apply gamma.
#include "io/readers.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

// Deflate cannot shrink anything by more.
enum { BEST_DEFLATE_RATIO = 1032 };
// Stands for a channel.
enum { INDEX = 4 };

typedef struct {
    // A byte for each sample of up to 8 bits, else two, the high one first.
    uint8_t *pixels;
    size_t row_bytes;
    int channels, sample_bytes;
    int channel;
    bool has_alpha, alpha_marks_voids;
    // A transparent colour; palettes use `opacity`.
    bool has_key;
    unsigned key[3];
    bool has_palette;
    uint8_t palette[256][3], opacity[256];
} png_picture;

typedef struct {
    reader *source;
    int64_t offset;
    char message[128];
} png_input;

static void on_error(png_structp png, png_const_charp message)
{
    png_input *input = png_get_error_ptr(png);
    snprintf(input->message, sizeof input->message, "%s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep bytes, size_t count)
{
    png_input *input = png_get_io_ptr(png);
    if (!reader_bytes(input->source, input->offset, bytes, count, NULL)) {
        png_error(png, "it ends too early");
    }
    // libpng allocates and clears as much as a chunk claims to hold, before it reads any.
    if ((png_get_io_state(png) & PNG_IO_MASK_LOC) == PNG_IO_CHUNK_HDR &&
        png_get_uint_32(bytes) > input->source->file->bytes - input->offset) {
        png_error(png, "it ends too early");
    }
    input->offset += (int64_t)count;
}

// The colour's channels, alpha, and a palette's index. Returns false where the pixel is
// transparent.
static bool pixel_at(const png_picture *image, int64_t row, int64_t column,
                     unsigned values[INDEX + 1])
{
    const uint8_t *bytes =
        image->pixels + row * image->row_bytes + column * image->channels * image->sample_bytes;
    if (image->has_palette) {
        for (int i = 0; i < 3; i++) {
            values[i] = image->palette[*bytes][i];
        }
        values[3] = image->opacity[*bytes];
        values[INDEX] = *bytes;
        return values[3] != 0 || image->channel == 3;
    }
    bool keyed = image->has_key;
    for (int i = 0; i < image->channels; i++) {
        values[i] = image->sample_bytes == 2 ? bytes[2 * i] << 8 | bytes[2 * i + 1] : bytes[i];
        keyed = keyed && values[i] == image->key[i];
    }
    return image->has_alpha ? values[image->channels - 1] != 0 || !image->alpha_marks_voids
                            : !keyed;
}

static void read_colors(const reader *self, int64_t row, int64_t column, int64_t count,
                        double *stored)
{
    const png_picture *image = self->state;
    int channel = channel_of_layer(self->layer, image->has_palette ? 4 : image->channels);
    for (int64_t i = 0; i < count; i++) {
        unsigned values[INDEX + 1] = {0};
        bool opaque = pixel_at(image, row, column + i, values);
        stored[i] = channel >= 0 ? values[channel] : opaque * self->full_scale;
    }
}

static bool read_row(reader *self, int64_t row, int64_t column, int64_t count, double *stored,
                     terrain_error **error)
{
    (void)error;
    const png_picture *image = self->state;
    if (self->layer != LAYER_VALUES) {
        read_colors(self, row, column, count, stored);
        return true;
    }
    bool packed = encoding_packs_rgb(self->encoding);
    for (int64_t i = 0; i < count; i++) {
        unsigned values[INDEX + 1] = {0};
        bool opaque = pixel_at(image, row, column + i, values);
        unsigned code =
            packed ? values[0] << 16 | values[1] << 8 | values[2] : values[image->channel];
        stored[i] = opaque ? (double)code : NAN;
    }
    return true;
}

static void free_picture(void *state)
{
    png_picture *image = state;
    free(image->pixels);
    free(image);
}

static void read_palette_and_key(png_structp png, png_infop info, png_picture *image)
{
    png_colorp colors = NULL;
    int count = 0;
    png_get_PLTE(png, info, &colors, &count);
    for (int i = 0; i < count; i++) {
        memcpy(image->palette[i], (uint8_t[]){colors[i].red, colors[i].green, colors[i].blue}, 3);
    }
    memset(image->opacity, UINT8_MAX, sizeof image->opacity);
    png_bytep opacity = NULL;
    png_color_16p key = NULL;
    if (!png_get_tRNS(png, info, &opacity, &count, &key)) {
        return;
    }
    if (image->has_palette) {
        memcpy(image->opacity, opacity, count);
    } else if (!image->has_alpha) {
        image->has_key = true;
        image->key[0] = image->channels == 1 ? key->gray : key->red;
        image->key[1] = key->green;
        image->key[2] = key->blue;
    }
}

// What our own writer leaves in the file. The graph's settings come first.
static void read_text(png_structp png, png_infop info, reader *self)
{
    png_textp texts = NULL;
    int count = png_get_text(png, info, &texts, NULL);
    for (int i = 0; i < count; i++) {
        const char *text = texts[i].text;
        if (strcmp(texts[i].key, "Terrain-Range") == 0) {
            char *end;
            double low = strtod(text, &end);
            double high = *end == ':' ? strtod(end + 1, &end) : NAN;
            if (isfinite(high - low) && !*end) {
                self->offset = low;
                self->scale = (high - low) / self->full_scale;
            } else {
                reader_warn(self, "has a Terrain-Range that is not LO:HI, which is ignored");
            }
        } else if (strcmp(texts[i].key, "Terrain-Encoding") == 0 && !self->encoding) {
            self->encoding = strcmp(text, "mapbox") == 0      ? RASTER_MAPBOX
                             : strcmp(text, "terrarium") == 0 ? RASTER_TERRARIUM
                                                              : RASTER_PLAIN;
        }
    }
}

static bool read_header(png_structp png, png_infop info, reader *self, terrain_error **error)
{
    png_picture *image = self->state;
    png_read_info(png, info);
    if (!reader_set_size(self, png_get_image_width(png, info), png_get_image_height(png, info),
                         error)) {
        return false;
    }
    if ((double)png_get_rowbytes(png, info) * (double)self->facts.rows >
        (double)self->file->bytes * BEST_DEFLATE_RATIO) {
        png_error(png, "it is too short for the size that it states");
    }
    int bits = png_get_bit_depth(png, info), type = png_get_color_type(png, info);
    image->channels = png_get_channels(png, info);
    image->sample_bytes = bits == 16 ? 2 : 1;
    image->row_bytes = (size_t)self->facts.columns * image->channels * image->sample_bytes;
    image->has_alpha = type & PNG_COLOR_MASK_ALPHA;
    image->alpha_marks_voids = reader_takes_alpha_for_voids(self, image->channels);
    self->has_mask =
        image->has_alpha ? image->alpha_marks_voids : png_get_valid(png, info, PNG_INFO_tRNS) != 0;
    image->has_palette = type == PNG_COLOR_TYPE_PALETTE;
    self->facts.has_colors = type != PNG_COLOR_TYPE_GRAY;
    self->full_scale = image->has_palette ? UINT8_MAX : (1 << bits) - 1;
    self->facts.georeference.type = bits == 16 ? SAMPLE_UINT16 : SAMPLE_UINT8;
    read_palette_and_key(png, info, image);
    return true;
}

// libpng leaves by longjmp, so everything to free hangs from `self`.
static bool read_file(png_structp png, png_infop info, png_input *input, terrain_error **error)
{
    reader *self = input->source;
    png_picture *image = self->state;
    if (setjmp(png_jmpbuf(png))) {
        return reader_fail_damaged(error, self->confidential, "PNG", input->message);
    }
    png_set_read_fn(png, input, on_read);
    // libpng would call more than a million samples a side damage; the limit is import_cells.
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    if (!read_header(png, info, self, error)) {
        return false;
    }
    png_set_packing(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (!reader_reserve(self, self->facts.rows * image->row_bytes, error)) {
        return false;
    }
    if (!(image->pixels = calloc(self->facts.rows, image->row_bytes))) {
        return fail_no_memory(error);
    }
    for (int pass = 0; pass < passes; pass++) {
        for (int64_t row = 0; row < self->facts.rows; row++) {
            png_read_row(png, image->pixels + row * image->row_bytes, NULL);
        }
    }
    png_read_end(png, info);
    read_text(png, info, self);
    return true;
}

static bool is_colored(const reader *self)
{
    const png_picture *image = self->state;
    for (int64_t row = 0; row < self->facts.rows; row++) {
        for (int64_t column = 0; column < self->facts.columns; column++) {
            unsigned values[INDEX + 1] = {0};
            if (pixel_at(image, row, column, values) &&
                (values[0] != values[1] || values[0] != values[2])) {
                return true;
            }
        }
    }
    return false;
}

static bool choose_channel(reader *self, terrain_error **error)
{
    png_picture *image = self->state;
    int channels = image->has_palette ? 4 : image->channels;
    if (!reader_check_channels(self, channels, image->sample_bytes * 8, error)) {
        return false;
    }
    if (self->options->channel) {
        image->channel = self->options->channel - 1;
    } else if (channels >= 3 && !encoding_packs_rgb(self->encoding) && is_colored(self)) {
        // A palette of colours names classes, and GIS programs read its indices too.
        image->channel = image->has_palette ? INDEX : 0;
        snprintf(self->facts.doubt, sizeof self->facts.doubt,
                 "is in colour, and its %s read as heights",
                 image->has_palette ? "palette indices are" : "red channel is");
    }
    return true;
}

bool png_reader_open(reader *self, terrain_error **error)
{
    self->read_row = read_row;
    self->free_state = free_picture;
    self->is_in_memory = true;
    self->state = calloc(1, sizeof(png_picture));
    png_input input = {.source = self};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &input, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool ok = self->state && info ? read_file(png, info, &input, error) : fail_no_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    return ok && choose_channel(self, error);
}
