// Little-endian samples with no header.
#include "base/memory.h"
#include "io/codes_write.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "floats are written as they are");

static bool write_floats(raster_writer *self, raster_band band, terrain_error **error)
{
    size_t count = (size_t)(band.rows * self->layout.columns) * self->layout.channels;
    return raster_put(self, band.samples, count * sizeof(float), error);
}

static bool write_codes(raster_writer *self, raster_band band, terrain_error **error)
{
    uint16_t codes[16384];
    size_t total = (size_t)(band.rows * self->layout.columns);
    for (size_t done = 0; done < total; done += COUNT_OF(codes)) {
        size_t count = total - done < COUNT_OF(codes) ? total - done : COUNT_OF(codes);
        encode_16_bits_little_endian(band.samples + done, count, self->layout.range, codes);
        if (!raster_put(self, codes, count * sizeof *codes, error)) {
            return false;
        }
    }
    return true;
}

#define RAW_FORMAT .media_type = "application/octet-stream", .writer_size = sizeof(raster_writer)

const raster_format format_f32 = {
    "f32", "f32", RAW_FORMAT, .keeps_voids = true, .takes_colors = true, .write = write_floats,
};
const raster_format format_r16 = {
    "r16", "r16", RAW_FORMAT, .needs_range = true, .write = write_codes,
};
const raster_format format_raw = {
    "raw", "raw", RAW_FORMAT, .needs_range = true, .write = write_codes,
};
