#include "io/codes_write.h"

#include <endian.h>
#include <math.h>

static inline int32_t nearest_code(double exact, double highest)
{
    double code = exact + 0.5;
    code = code > 0 ? code : 0;
    return (int32_t)(code < highest ? code : highest);
}

static double span_of(value_range range)
{
    return range.high > range.low ? range.high - range.low : NAN;
}

void encode_8_bits(const float *values, size_t count, value_range range, void *bytes)
{
    uint8_t *restrict codes = bytes;
    double span = span_of(range);
    for (size_t i = 0; i < count; i++) {
        codes[i] = (uint8_t)nearest_code((values[i] - range.low) / span * UINT8_MAX, UINT8_MAX);
    }
}

void encode_16_bits(const float *values, size_t count, value_range range, void *bytes)
{
    uint16_t *codes = bytes;
    double span = span_of(range);
    for (size_t i = 0; i < count; i++) {
        codes[i] = (uint16_t)nearest_code((values[i] - range.low) / span * UINT16_MAX, UINT16_MAX);
    }
}

void encode_16_bits_big_endian(const float *values, size_t count, value_range range, void *bytes)
{
    uint16_t *codes = bytes;
    encode_16_bits(values, count, range, codes);
    for (size_t i = 0; i < count; i++) {
        codes[i] = htobe16(codes[i]);
    }
}

static void encode_24_bits(const float *values, size_t count, double lowest, double codes_per_metre,
                           uint8_t *bytes)
{
    for (size_t i = 0; i < count; i++) {
        double height = isnan(values[i]) ? 0 : values[i];
        int32_t code = nearest_code((height - lowest) * codes_per_metre, 0xffffff);
        bytes[3 * i] = (uint8_t)(code >> 16);
        bytes[3 * i + 1] = (uint8_t)(code >> 8);
        bytes[3 * i + 2] = (uint8_t)code;
    }
}

void encode_terrain_rgb(const float *values, size_t count, value_range range, void *bytes)
{
    (void)range;
    encode_24_bits(values, count, -10000, 10, bytes);
}

void encode_terrarium(const float *values, size_t count, value_range range, void *bytes)
{
    (void)range;
    encode_24_bits(values, count, -32768, 256, bytes);
}
