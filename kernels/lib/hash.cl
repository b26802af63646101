// Randomness: integer hashes of a seed and a global position.
#include "lib/lanes.cl"

#define HASH_COLUMN 0x8da6b343u
#define HASH_ROW 0xd8163841u

// A bijection in which every bit reaches every other.
INLINE uintN hash_mix(uintN bits)
{
    bits = (bits ^ (bits >> 16)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bu;
    return bits ^ (bits >> 16);
}

INLINE uintN hash_cell(uint seed, intN column, intN row)
{
    return hash_mix(hash_mix(as_uintN(column) * HASH_COLUMN + seed) + as_uintN(row) * HASH_ROW);
}

// From 0 up to, but not including, 1.
INLINE floatN unit_random(uintN bits)
{
    return to_floatN(as_intN(bits >> 8)) * 0x1p-24f;
}
