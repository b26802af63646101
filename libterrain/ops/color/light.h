#pragma once

#include "base/maths.h"

#include <stdint.h>

// Linear light, from an sRGB value between 0 and 1.
static inline float light_of(double code)
{
    return (float)(code <= 0.04045 ? code / 12.92 : pow_portable((code + 0.055) / 1.055, 2.4));
}

// Channel 0, 1 or 2 of 0xRRGGBB, from 0 to 1.
static inline double channel_of(uint32_t color, int channel)
{
    return (color >> (16 - 8 * channel) & 0xff) / 255.0;
}
