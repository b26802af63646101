// From exact positions to an octave's cells. A place on an octave's lattice is a 64-bit number with
// 40 fractional bits, so it is as precise 10,000 km out as at the origin. It wraps after 2^24
// cells, and so do the hashes.
#include "lib/hash.cl"
#include "lib/maths.cl"
#include "lib/position.cl"

// `spectrum` is the first frequency in cells a metre, the lacunarity, the gain, and the weight of
// the first octave.
#define OCTAVES int octave_count, float4 spectrum, uint seed
#define PASS_OCTAVES octave_count, spectrum, seed

// Multiples of 256, so that a cell's hash wraps with the cell.
#define CELL_COLUMN 0x9e377900u
#define CELL_ROW 0x6a09e700u

// These two are vectors and not structs, which PoCL 5 would keep in memory and stall on.

// The bits of an octave's frequency and weight, and its offset along each axis.
typedef ulong4 octave;
#define FREQUENCY(level) as_float((uint)(level).x)
#define WEIGHT(level) as_float((uint)(level).y)
#define OFFSET_X(level) (level).z
#define OFFSET_Y(level) (level).w

// What takes a coordinate to a place: a shift, a factor and an offset.
typedef ulong4 axis;

// Octaves are offset by a Weyl sequence, so that no two share lattice points.
INLINE octave first_octave(OCTAVES)
{
    ulong start = (seed + 1UL) * 0xd1342543de82ef95UL;
    return (octave)((ulong)as_uint(spectrum.x), (ulong)as_uint(spectrum.w), start,
                    (start ^ (start >> 29)) * 0xbf58476d1ce4e5b9UL);
}

INLINE octave next_octave(octave last, float4 spectrum)
{
    return (octave)((ulong)as_uint(FREQUENCY(last) * spectrum.y),
                    (ulong)as_uint(WEIGHT(last) * spectrum.z),
                    OFFSET_X(last) + 0x9e3779c13fa9a902UL, OFFSET_Y(last) + 0x3c6ef391e10da5c7UL);
}

// The frequency keeps 16 bits.
INLINE axis axis_of(float frequency, ulong offset)
{
    ulong bits = as_uint(frequency);
    return (axis)(134 - (bits >> 23), ((bits & 0x7fffff) | 0x800000) >> 8, offset, 0UL);
}

INLINE ulongN place_on(axis along, longN coordinate)
{
    return as_ulongN(coordinate >> (long)along.x) * along.y + along.z;
}

INLINE intN cell_of(ulongN place)
{
    return as_intN(to_uintN(place >> 40));
}

INLINE floatN fraction_of(ulongN place)
{
    return as_floatN((to_uintN(place >> 17) & 0x7fffffu) | 0x3f800000u) - 1.0f;
}

// One axis's share of the hash of the cell `step` further on.
INLINE uintN cell_term(intN cell, int step, uint multiplier)
{
    return as_uintN(cell) * multiplier + (uint)step * multiplier;
}

// The upper 20 bits or so are good.
INLINE uintN corner_hash(uintN column_term, uintN row_term, uint seed)
{
    uintN bits = column_term ^ (row_term + seed);
    return (bits ^ (bits >> 15)) * 0x2c1b3c6du;
}

// Two random numbers within 2^31 either way.
INLINE floatN first_random(uintN bits)
{
    return to_floatN(as_intN(bits));
}

INLINE floatN second_random(uintN bits)
{
    return to_floatN(as_intN(bits << 10));
}
