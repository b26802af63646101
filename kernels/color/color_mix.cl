// Blending and compositing as in the W3C's "Compositing and Blending Level 1", in linear light.
#include "color/lib/color.cl"

enum { MIX, OVER, MULTIPLY, SCREEN, ADD };

INLINE floatN blend(floatN below, floatN below_alpha, floatN above, int mode)
{
    floatN blended = mode == MULTIPLY ? below * above
                     : mode == SCREEN ? below + above - below * above
                     : mode == ADD    ? minN(below + above, 1.0f)
                                      : above;
    return mixN(above, blended, below_alpha);
}

kernel void op_color_mix(GRID, OUTPUT(output), COLORS(a), COLORS(b), FIELD(amount), int mode)
{
    EACH_VECTOR;
    rgba below = to_light(LOAD_RGBA(a));
    rgba above = to_light(LOAD_RGBA(b));
    floatN share = unit_clamp(LOAD(amount));
    if (mode != MIX) {
        share *= above.a;
        above =
            (rgba){blend(below.r, below.a, above.r, mode), blend(below.g, below.a, above.g, mode),
                   blend(below.b, below.a, above.b, mode), (floatN)1.0f};
    }
    STORE_RGBA(output, to_codes(mix_by_opacity(below, above, share)));
}
