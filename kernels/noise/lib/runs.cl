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

INLINE run_place run_place_of(longN coordinate, float frequency)
{
    ulongN place = place_on(axis_of(frequency, 0), coordinate);
    run_place found = {as_uintN(cell_of(place)), to_uintN(place >> 17) & FRACTION_MASK};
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
