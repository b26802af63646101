#include "stream/layout.h"

#include "ops/globe.h"

#include <math.h>

double square_distance(const stream_layout *layout, square place, spot from)
{
    spot corner = square_corner(layout, place);
    double half = layout_side(layout, place.level) / 2;
    double across = fmax(fabs(from.x - (corner.x + half)) - half, 0);
    double down = fmax(fabs(from.y - (corner.y - half)) - half, 0);
    return sqrt(across * across + down * down);
}

static double image_along(const stream_layout *layout, int axis, double original, double to)
{
    double period = coordinate_to_metres(world_period(&layout->graph->world, axis));
    return period > 0 ? original + period * rint((to - original) / period) : original;
}

spot image_near(const stream_layout *layout, spot original, spot to)
{
    return (spot){image_along(layout, 0, original.x, to.x),
                  image_along(layout, 1, original.y, to.y)};
}

double square_distance_round(const stream_layout *layout, square place, spot from)
{
    spot corner = square_corner(layout, place);
    double half = layout_side(layout, place.level) / 2;
    spot middle = {corner.x + half, corner.y - half};
    return square_distance(layout, place, image_near(layout, from, middle));
}
