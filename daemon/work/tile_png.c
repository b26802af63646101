#include "work/tile_png.h"

static bool encode(terrain_encode_options options, int size, buffer *into, json_t **problem)
{
    product_sink sink = {into, problem};
    options.size = sizeof options;
    options.columns = options.rows = size;
    options.bare = true;
    options.write = product_append;
    options.user = &sink;
    terrain_error *error = NULL;
    return terrain_encode(&options, &error) || problem_from_library(problem, error);
}

bool tile_png_heights(const float *heights, int size, tile_encoding encoding, buffer *into,
                      json_t **problem)
{
    const char *format = encoding == TILE_TERRARIUM ? "terrarium" : "mapbox";
    return encode((terrain_encode_options){.samples = heights, .format = format}, size, into,
                  problem);
}

void tile_png_check_heights(const build *source, const float *heights, int size,
                            tile_encoding encoding)
{
    float low = encoding == TILE_TERRARIUM ? -32768 : -10000;
    float high = encoding == TILE_TERRARIUM ? 32768 - 1.0F / 256 : 1667721.5F;
    int clipped = 0;
    for (int i = 0; i < size * size; i++) {
        clipped += (heights[i] < low) | (heights[i] > high);
    }
    if (clipped) {
        SCOPED char *message = text_format(
            "%d samples lie outside the range %.8g:%.8g and were clipped", clipped, low, high);
        json_add_warning(source->warnings, message);
    }
}

bool tile_png_colors(const float *rgba, int size, buffer *into, json_t **problem)
{
    return encode((terrain_encode_options){.samples = rgba, .colors = true}, size, into, problem);
}
