// Randomness on the host: a hash of a seed and two integers.
#pragma once

#include <stdint.h>

// The finaliser of SplitMix64.
static inline uint64_t random_mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

static inline uint64_t random_bits(uint64_t seed, int64_t a, int64_t b)
{
    const uint64_t golden = 0x9e3779b97f4a7c15;
    return random_mix(random_mix((seed + 1) * golden + (uint64_t)a) + (uint64_t)b * golden);
}

// Between 0 and 1, and never either. Each `draw` from 0 to 3 uses other bits.
static inline double random_unit(uint64_t bits, int draw)
{
    return ((double)(bits >> (16 * draw) & 0xffff) + 0.5) / 65536;
}
