// Opens its input as a raster of one format. Whatever opens must be readable, and whatever does
// not must say why.
#include "io/raster.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

static char folder[] = "/tmp/terrain-fuzz-XXXXXX";

static void remove_folder(void)
{
    rmdir(folder);
}

static void put_file(const char *path, const uint8_t *bytes, size_t count)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, count, file) != count || fclose(file) != 0) {
        abort();
    }
}

static void check_samples(raster *samples)
{
    const raster_facts *facts = raster_facts_of(samples);
    size_t count = facts->columns * facts->rows;
    float *heights = malloc(count * sizeof *heights);
    if (!raster_read(samples, (raster_part){0, 0, facts->columns, facts->rows}, heights, NULL)) {
        abort();
    }
    for (size_t i = 0; i < count; i++) {
        if (isinf(heights[i])) {
            abort();
        }
    }
    free(heights);
}

// The last byte picks options, so that ordinary files serve as seeds.
static raster_options options_of(uint8_t bits)
{
    raster_options options = {.most_cells = 1 << 16, .south_first = bits & 1};
    if (strcmp(FORMAT_NAME, "raw") == 0) {
        options.format = (raster_format)(RASTER_HGT + (bits >> 1) % 3);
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
    if (strstr(folder, "XXXXXX") && (!mkdtemp(folder) || atexit(remove_folder) != 0)) {
        abort();
    }
    char path[64], prj[64];
    snprintf(path, sizeof path, "%s/input.%s", folder, FORMAT_NAME);
    snprintf(prj, sizeof prj, "%s/input.prj", folder);
    // What follows a NUL in a text grid becomes its .prj file.
    const uint8_t *end = strcmp(FORMAT_NAME, "asc") == 0 ? memchr(bytes, 0, count) : NULL;
    put_file(path, bytes, end ? (size_t)(end - bytes) : count);
    if (end) {
        put_file(prj, end + 1, count - (end + 1 - bytes));
    }

    raster_options options = options_of(count ? bytes[count - 1] : 0);
    terrain_error *error = NULL;
    raster *samples = raster_open(path, &options, &error);
    if (!samples == !error) {
        abort();
    }
    if (samples) {
        check_samples(samples);
    }
    raster_close(samples);
    terrain_error_free(error);
    unlink(path);
    unlink(prj);
    return 0;
}
