#include "work/tile_png.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

typedef struct {
    buffer *into;
    json_t **problem;
} sink;

static void append(png_structp png, png_bytep bytes, size_t count)
{
    const sink *output = png_get_io_ptr(png);
    if (!buffer_append(output->into, bytes, count, output->problem)) {
        png_longjmp(png, 1);
    }
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static bool write_rows(png_structp png, png_infop info, const uint8_t *pixels, int size,
                       int channels)
{
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_set_IHDR(png, info, size, size, 8, channels == 4 ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    // A tile is made while someone waits, and low bytes of heights hardly compress anyway.
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_set_compression_level(png, 1);
    png_write_info(png, info);
    for (size_t row = 0; row < (size_t)size; row++) {
        png_write_row(png, pixels + row * size * channels);
    }
    png_write_end(png, NULL);
    return true;
}

// Frees `pixels`.
static bool encode(uint8_t *pixels, int size, int channels, buffer *into, json_t **problem)
{
    sink output = {into, problem};
    png_structp png = must_have(png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL));
    png_infop info = must_have(png_create_info_struct(png));
    png_set_write_fn(png, &output, append, flush_nothing);
    bool written = write_rows(png, info, pixels, size, channels);
    png_destroy_write_struct(&png, &info);
    free(pixels);
    return written || problem_set(problem, 500, "the tile could not be written as PNG");
}

static uint32_t nearest_code(double value, double highest)
{
    return (uint32_t)(value > 0 ? (value < highest ? value + 0.5 : highest) : 0);
}

bool tile_png_heights(const float *heights, int size, tile_encoding encoding, buffer *into,
                      json_t **problem)
{
    double depth = encoding == TILE_TERRARIUM ? 32768 : 10000;
    double codes_per_metre = encoding == TILE_TERRARIUM ? 256 : 10;
    size_t count = (size_t)size * size;
    uint8_t *pixels = zeroed(count * 3);
    for (size_t i = 0; i < count; i++) {
        uint32_t code = nearest_code((heights[i] + depth) * codes_per_metre, 0xFFFFFF);
        pixels[3 * i] = code >> 16;
        pixels[3 * i + 1] = code >> 8;
        pixels[3 * i + 2] = code;
    }
    return encode(pixels, size, 3, into, problem);
}

bool tile_png_colors(const float *rgba, int size, buffer *into, json_t **problem)
{
    size_t count = (size_t)size * size * 4;
    uint8_t *pixels = zeroed(count);
    for (size_t i = 0; i < count; i++) {
        pixels[i] = nearest_code(rgba[i] * 255.0, 255);
    }
    return encode(pixels, size, 4, into, problem);
}
