#include "io/reader.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const struct {
    const char *title;
    const char *extensions[3];
    bool (*open)(reader *self, terrain_error **error);
    // The first bytes tell whether a file is of this format.
    bool has_signature;
} formats[] = {
    [RASTER_PNG] = {"PNG", {"png"}, png_reader_open, true},
    [RASTER_TIFF] = {"TIFF", {"tif", "tiff", "gtif"}, tiff_reader_open, true},
    [RASTER_EXR] = {"OpenEXR", {"exr"}, exr_reader_open, true},
    [RASTER_ASC] = {"ASCII grid", {"asc"}, asc_reader_open},
    [RASTER_HGT] = {"SRTM", {"hgt"}, hgt_reader_open},
    [RASTER_R16] = {"raw 16-bit", {"r16", "raw"}, r16_reader_open},
    [RASTER_F32] = {"raw float", {"f32", "r32"}, f32_reader_open},
};

typedef struct {
    const char *bytes;
    size_t length;
    raster_kind format;
    // For what people bring by mistake.
    const char *refusal;
} signature;

#define STARTS(text) text, sizeof(text) - 1

static const signature signatures[] = {
    {STARTS("\x89PNG\r\n\x1a\n"), RASTER_PNG},
    {STARTS("II*\0"), RASTER_TIFF},
    {STARTS("MM\0*"), RASTER_TIFF},
    {STARTS("II+\0"), RASTER_TIFF},
    {STARTS("MM\0+"), RASTER_TIFF},
    {STARTS("v/1\x01"), RASTER_EXR},
    {STARTS("PK\x03\x04"), .refusal = "is a zip archive; unpack it first"},
    {STARTS("\x1f\x8b\x08"), .refusal = "is compressed with gzip; unpack it first"},
    {STARTS("\xff\xd8\xff"), .refusal = "is a JPEG image; convert it to PNG"},
    {STARTS("RIFF"), .refusal = "is a WebP image or another RIFF file; convert it to PNG"},
    {STARTS("<!DOCTYPE"), .refusal = "is a web page, probably from a download that failed"},
    {STARTS("version https://git-lfs"), .refusal = "is a Git LFS pointer; run git lfs pull"},
};

const char *reader_file_name(const reader *self)
{
    const char *name = self->options->name ? basename(self->options->name) : "";
    return strchr(name, '.') ? name : basename(self->path);
}

static raster_kind format_of_name(const char *name)
{
    const char *extension = path_extension(name);
    for (size_t format = RASTER_PNG; extension && format < COUNT_OF(formats); format++) {
        for (size_t i = 0; i < COUNT_OF(formats[format].extensions); i++) {
            const char *known = formats[format].extensions[i];
            if (known && strcasecmp(extension, known) == 0) {
                return (raster_kind)format;
            }
        }
    }
    return RASTER_ANY;
}

static signature signature_of(const char *start)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        if (memcmp(start, signatures[i].bytes, signatures[i].length) == 0) {
            return signatures[i];
        }
    }
    return (signature){.format = strcasestr(start, "ncols") ? RASTER_ASC : RASTER_ANY};
}

static bool choose_format(const reader *self, const char *start, raster_kind *format,
                          terrain_error **error)
{
    raster_kind stated = self->options->format;
    raster_kind named = stated ? stated : format_of_name(reader_file_name(self));
    signature found = signature_of(start);
    *format = named ? named : found.format;
    // Raw samples can start with anything, so a short signature is no evidence against them.
    if (named >= RASTER_HGT && (stated || found.length == 3)) {
        return true;
    }
    if (found.refusal) {
        return fail(error, TERRAIN_BAD_INPUT, "%s", found.refusal);
    }
    if (found.format && found.format != *format) {
        return fail(
            error, TERRAIN_BAD_INPUT, "is labelled %s but holds %s data; rename it to end in .%s",
            formats[named].title, formats[found.format].title, formats[found.format].extensions[0]);
    }
    if (!found.format && formats[named].has_signature) {
        return fail(error, TERRAIN_BAD_INPUT, "is labelled %s but does not start as one",
                    formats[named].title);
    }
    return *format || fail(error, TERRAIN_BAD_INPUT,
                           "is not PNG, GeoTIFF, EXR, .asc, .hgt, .r16, .raw or .f32; state its "
                           "\"format\", or convert it with gdal_translate");
}

bool reader_open(reader *self, terrain_error **error)
{
    if (self->file_size == 0) {
        return fail(error, TERRAIN_BAD_INPUT, "is empty");
    }
    char start[128] = "";
    size_t count =
        (size_t)self->file_size < sizeof start ? (size_t)self->file_size : sizeof start - 1;
    raster_kind format;
    return reader_bytes(self, 0, start, count, error) &&
           choose_format(self, start, &format, error) && formats[format].open(self, error);
}

bool reader_set_size(reader *self, int64_t columns, int64_t rows, terrain_error **error)
{
    if (columns < 1 || rows < 1) {
        return fail(error, TERRAIN_BAD_INPUT, "has no cells");
    }
    if (columns > INT32_MAX || rows > INT32_MAX ||
        (uint64_t)(columns * rows) > self->options->most_cells) {
        return fail(error, TERRAIN_OVER_LIMIT,
                    "has %" PRId64 " x %" PRId64 " cells, and the limit import_cells is %" PRIu64,
                    columns, rows, self->options->most_cells);
    }
    self->facts.columns = columns;
    self->facts.rows = rows;
    return true;
}

bool reader_check_channels(const reader *self, int channels, int bits, terrain_error **error)
{
    if (self->options->channel > channels) {
        return fail(error, TERRAIN_BAD_INPUT, "has no channel %d; it has %d",
                    self->options->channel, channels);
    }
    if (encoding_packs_rgb(self->encoding) && (channels < 3 || bits != 8)) {
        return fail(error, TERRAIN_BAD_INPUT, "is not 8-bit RGB, which that \"encoding\" needs");
    }
    return true;
}

void reader_warn(const reader *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = text_format_list(format, arguments);
    va_end(arguments);
    if (message && self->options->warn) {
        self->options->warn(self->options->user, message);
    }
    free(message);
}

bool reader_bytes(const reader *self, int64_t offset, void *bytes, size_t count,
                  terrain_error **error)
{
    for (size_t done = 0; done < count;) {
        ssize_t got =
            pread(self->descriptor, (char *)bytes + done, count - done, offset + (off_t)done);
        if (got == 0) {
            return fail(error, TERRAIN_BAD_INPUT, "is truncated");
        }
        if (got < 0 && errno != EINTR) {
            return fail_reading(error, NULL);
        }
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool reader_fail_damaged(terrain_error **error, bool confidential, const char *kind,
                         const char *detail)
{
    bool shown = !confidential && *detail;
    return fail(error, TERRAIN_BAD_INPUT, "is a truncated or damaged %s file%s%s", kind,
                shown ? ": " : "", shown ? detail : "");
}
