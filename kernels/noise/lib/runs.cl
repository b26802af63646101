// Octaves come in runs. Only the first of a run multiplies 64-bit positions; while the frequency
// doubles, the others shift its result.
#include "noise/lib/basis.cl"

INLINE int run_length(float4 spectrum)
{
    return spectrum.y == 2.0f ? 8 : 1;
}

#define FRACTION_BITS 23
#define FRACTION_MASK 0x7fffffu

// A place on the lattice of a run's first octave, before any offset.
typedef struct {
    uintN cell, fraction;
} run_place;

// Bits 17 to 63 of place_on(), by long multiplication in 16-bit digits.
INLINE run_place run_place_of(halves coordinate, float frequency)
{
    axis along = axis_of(frequency, 0);
    int shift = (int)along.x;
    uint factor = (uint)along.y;
    uintN high = as_uintN(coordinate.high >> min(shift, 31));
    uintN low = shift < 32 ? (coordinate.low >> (uint)shift) |
                                 (as_uintN(coordinate.high) << 1 << (uint)(31 - shift))
                           : as_uintN(coordinate.high >> (shift - 32));
    uintN middle = (low >> 16) * factor + (((low & 0xffffu) * factor) >> 16);
    uintN top = high * factor + (middle >> 16);
    run_place found = {top >> 8, ((top & 0xffu) << 15) | ((middle & 0xffffu) >> 1)};
    return found;
}

// The way, in fixed point, from the start of the first octave's cell, `doublings` octaves on.
INLINE uintN run_way(uintN fraction, int doublings, ulong offset)
{
    return (fraction << (uint)doublings) + ((uint)(offset >> 17) & FRACTION_MASK);
}

INLINE intN run_cell(uintN cell, uintN way, int doublings, ulong offset)
{
    return as_intN(((cell << (uint)doublings) + (way >> FRACTION_BITS) + (uint)(offset >> 40)) &
                   0xffffffu);
}

INLINE floatN run_fraction(uintN way)
{
    return as_floatN((way & FRACTION_MASK) | 0x3f800000u) - 1.0f;
}

INLINE lattice_place octave_place_of(run_place first, int doublings, ulong offset)
{
    uintN way = run_way(first.fraction, doublings, offset);
    lattice_place place = {run_cell(first.cell, way, doublings, offset), run_fraction(way)};
    return place;
}

// Declares `level`, and `doublings` since the run began.
#define EACH_OCTAVE                                                                                \
    octave level = first_octave(PASS_OCTAVES);                                                     \
    for (int count = 0, doublings = 0; count < octave_count;                                       \
         doublings = ++count & (run_length(spectrum) - 1), level = next_octave(level, spectrum))
