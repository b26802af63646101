#include "color/lib/color.cl"

// `replaced` has a bit for each channel that its own field stands in for.
kernel void channels(GRID, OUTPUT(output), OUTPUT(to_red), OUTPUT(to_green), OUTPUT(to_blue),
                     OUTPUT(to_alpha), COLORS(input), FIELD(red), FIELD(green), FIELD(blue),
                     FIELD(alpha), int replaced)
{
    EACH_VECTOR;
    rgba color = LOAD_RGBA(input);
    color.r = (replaced & 1) ? unit_clamp(LOAD(red)) : color.r;
    color.g = (replaced & 2) ? unit_clamp(LOAD(green)) : color.g;
    color.b = (replaced & 4) ? unit_clamp(LOAD(blue)) : color.b;
    color.a = (replaced & 8) ? unit_clamp(LOAD(alpha)) : color.a;
    STORE_RGBA(output, color);
    STORE(to_red, color.r);
    STORE(to_green, color.g);
    STORE(to_blue, color.b);
    STORE(to_alpha, color.a);
}
