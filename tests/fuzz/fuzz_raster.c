// Opens its input as a raster of one format. Whatever opens must be readable, and whatever does
// not must say why.
#include "fuzzer.h"

#include "io/raster.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static void check_samples(raster *samples)
{
    const raster_facts *facts = raster_facts_of(samples);
    size_t count = facts->columns * facts->rows;
    float *heights = malloc(count * sizeof *heights);
    require(raster_read(samples, (raster_part){0, 0, facts->columns, facts->rows}, heights, NULL));
    for (size_t i = 0; i < count; i++) {
        require(!isinf(heights[i]));
    }
    free(heights);
}

// Otherwise libpng would refuse nearly every mutation.
static void mend_checksums(uint8_t *png, size_t count)
{
    for (size_t at = 8; at + 12 <= count;) {
        size_t length = png_get_uint_32(png + at);
        if (length > count - at - 12) {
            return;
        }
        png_save_uint_32(png + at + 8 + length, crc32(0, png + at + 4, length + 4));
        at += length + 12;
    }
}

// The last byte picks options, so that ordinary files serve as seeds.
static raster_options options_of(uint8_t bits)
{
    raster_options options = {.most_cells = 1 << 16, .south_first = bits & 1};
    if (strcmp(FUZZER_NAME, "raw") == 0) {
        options.format = (raster_kind)(RASTER_HGT + (bits >> 1) % 3);
        options.big_endian = bits & 8;
        options.columns = options.rows = bits >> 5;
    } else if (bits >= 0xc0) {
        options.encoding = (raster_encoding)(bits >> 1 & 3);
        options.channel = bits >> 3 & 7;
    }
    return options;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    // What follows a NUL in a text grid becomes its .prj file.
    const uint8_t *end = strcmp(FUZZER_NAME, "asc") == 0 ? memchr(bytes, 0, count) : NULL;
    uint8_t *copy = memcpy(malloc(count + 1), bytes, count);
    if (strcmp(FUZZER_NAME, "png") == 0) {
        mend_checksums(copy, count);
    }
    char *path = scratch_write("input." FUZZER_NAME, copy, end ? (size_t)(end - bytes) : count);
    free(copy);
    char *prj = end ? scratch_write("input.prj", end + 1, count - (end + 1 - bytes)) : NULL;

    raster_options options = options_of(count ? bytes[count - 1] : 0);
    terrain_error *error = NULL;
    raster *samples = raster_open(path, &options, &error);
    require(!samples != !error);
    if (samples) {
        check_samples(samples);
    }
    raster_close(samples);
    terrain_error_free(error);
    scratch_remove(path);
    scratch_remove(prj);
    return 0;
}
