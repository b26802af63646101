#include "color/lib/color.cl"

#define MIDDLE_GREY 0.18f

// Turns about the grey axis, by Rodrigues's formula: a third of a turn takes red to green.
INLINE rgba turn_hue(rgba color, floatN degrees)
{
    floatN cosine = cos_turns(degrees / 360.0f);
    floatN sine = sin_turns(degrees / 360.0f) * 0.577350269f;
    floatN grey = (color.r + color.g + color.b) * ((1.0f - cosine) / 3.0f);
    return (rgba){color.r * cosine + (color.b - color.g) * sine + grey,
                  color.g * cosine + (color.r - color.b) * sine + grey,
                  color.b * cosine + (color.g - color.r) * sine + grey, color.a};
}

INLINE rgba saturate(rgba color, floatN saturation)
{
    floatN luminance = 0.2126f * color.r + 0.7152f * color.g + 0.0722f * color.b;
    return mix_rgba((rgba){luminance, luminance, luminance, color.a}, color, saturation);
}

INLINE floatN steepen(floatN light, floatN contrast)
{
    return MIDDLE_GREY * powN(maxN(light, 0.0f) / MIDDLE_GREY, contrast);
}

kernel void op_color_adjust(GRID, OUTPUT(output), COLORS(input), FIELD(exposure), FIELD(contrast),
                            FIELD(saturation), FIELD(hue), FIELD(mask))
{
    EACH_VECTOR;
    rgba before = to_light(LOAD_RGBA(input));
    rgba color = turn_hue(before, clampN(LOAD(hue), -180.0f, 180.0f));
    color = saturate(color, clampN(LOAD(saturation), 0.0f, 4.0f));
    color = brighten(color, exp2N(clampN(LOAD(exposure), -10.0f, 10.0f)));
    floatN power = clampN(LOAD(contrast), 0.0f, 4.0f);
    color = (rgba){unit_clamp(steepen(color.r, power)), unit_clamp(steepen(color.g, power)),
                   unit_clamp(steepen(color.b, power)), before.a};
    STORE_RGBA(output, to_codes(mix_rgba(before, color, unit_clamp(LOAD(mask)))));
}
