// Colour fields hold sRGB and straight alpha. Light adds up only once that curve is undone.
#include "lib/grid.cl"
#include "lib/maths.cl"

typedef struct {
    floatN r, g, b, a;
} rgba;

#define LOAD_RGBA(name)                                                                            \
    ((rgba){LOAD_COLOR(name, 0), LOAD_COLOR(name, 1), LOAD_COLOR(name, 2), LOAD_COLOR(name, 3)})

// A void in any channel makes the whole colour one.
INLINE void store_rgba(OUTPUT(result), int column, int row, rgba color)
{
    intN missing = is_void((color.r + color.g) + (color.b + color.a));
    STORE_PLANE(result, 0, missing ? (floatN)NO_DATA : color.r);
    STORE_PLANE(result, 1, missing ? (floatN)NO_DATA : color.g);
    STORE_PLANE(result, 2, missing ? (floatN)NO_DATA : color.b);
    STORE_PLANE(result, 3, missing ? (floatN)NO_DATA : color.a);
}
#define STORE_RGBA(name, color) store_rgba(PASS(name), column, row, color)

INLINE floatN unit_clamp(floatN value)
{
    return clampN(value, 0.0f, 1.0f);
}

INLINE floatN light_of(floatN code)
{
    floatN curved = exp2N(2.4f * log2N((code + 0.055f) / 1.055f));
    return code <= 0.04045f ? code / 12.92f : curved;
}

INLINE floatN code_of(floatN light)
{
    floatN curved = fma(exp2N(log2N(light) / 2.4f), (floatN)1.055f, (floatN)-0.055f);
    return light >= 1.0f ? (floatN)1.0f : light <= 0.0031308f ? maxN(light, 0.0f) * 12.92f : curved;
}

INLINE rgba to_light(rgba color)
{
    return (rgba){light_of(color.r), light_of(color.g), light_of(color.b), color.a};
}

INLINE rgba to_codes(rgba color)
{
    return (rgba){code_of(color.r), code_of(color.g), code_of(color.b), color.a};
}

INLINE rgba mix_rgba(rgba a, rgba b, floatN amount)
{
    return (rgba){mixN(a.r, b.r, amount), mixN(a.g, b.g, amount), mixN(a.b, b.b, amount),
                  mixN(a.a, b.a, amount)};
}

// A colour counts as much as it is opaque, so that a clear one tints nothing.
INLINE rgba mix_by_opacity(rgba a, rgba b, floatN amount)
{
    floatN alpha = mixN(a.a, b.a, amount);
    rgba mixed = mix_rgba(a, b, alpha > 0.0f ? amount * b.a / alpha : amount);
    mixed.a = alpha;
    return mixed;
}

INLINE rgba brighten(rgba color, floatN factor)
{
    return (rgba){color.r * factor, color.g * factor, color.b * factor, color.a};
}
