#include "lib/grid.cl"
#include "lib/maths.cl"

// One-sided next to a void, and level between two.
INLINE floatN rise(floatN before, floatN here, floatN after, float spacing)
{
    floatN run = (is_void(before) | is_void(after)) ? (floatN)spacing : (floatN)(2.0f * spacing);
    floatN change = (is_void(after) ? here : after) - (is_void(before) ? here : before);
    return is_void(here) ? here : change / run;
}

// Metres of rise in a metre east and a metre north. `heights` has a margin of one sample.
INLINE void gradient_at(FIELD(heights), int column, int row, float2 spacing, floatN *east,
                        floatN *north)
{
    floatN here = LOAD_AT(heights, column + 1, row + 1);
    *east = rise(LOAD_AT(heights, column, row + 1), here, LOAD_AT(heights, column + 2, row + 1),
                 spacing.x);
    *north = rise(LOAD_AT(heights, column + 1, row + 2), here, LOAD_AT(heights, column + 1, row),
                  spacing.y);
}
