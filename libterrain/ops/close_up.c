#include "ops/close_up.h"

#include "base/maths.h"
#include "ops/globe.h"

#include <math.h>

static double metres_a_unit(const world *place)
{
    return place->planet ? place->planet->radius * (PI / 180) : 1;
}

static double within(double value, double most)
{
    return fmin(fmax(value, -most), most);
}

void box_grow(const world *place, double box[4], double metres)
{
    double down = metres / metres_a_unit(place), across = down;
    double most[] = {FARTHEST_METRES, FARTHEST_METRES};
    if (place->planet) {
        double farthest = fmax(-box[1], box[3]) + down, width = fmin(box[2] - box[0], 360);
        across = fmin(farthest < 90 ? down / cos_degrees(farthest) : 180, 180 - width / 2);
        box[0] = remainder(box[0] + width / 2, 360) - width / 2;
        box[2] = box[0] + width;
        most[1] = 90;
    }
    for (int i = 0; i < 4; i++) {
        box[i] = within(box[i] + (i < 2 ? -1 : 1) * (i % 2 ? down : across), most[i % 2]);
    }
}

double box_cells(const world *place, const double box[4], double cell)
{
    double parallel = place->planet ? cos_degrees(fmax(-box[1], box[3])) : 1;
    return fmax((box[2] - box[0]) * parallel, box[3] - box[1]) * metres_a_unit(place) / cell;
}

window box_window(const world *place, const double box[4], int64_t cells)
{
    double unit = metres_a_unit(place);
    coordinate origin[2] = {0}, steps[2];
    if (place->planet) {
        chart_origin(CHART_GRATICULE, origin);
    }
    for (int axis = 0; axis < 2; axis++) {
        double step = (box[2 + axis] - box[axis]) * unit / (double)cells;
        steps[axis] = coordinate_from_metres(fmax(step, FINEST_SPACING));
    }
    lattice grid = {origin[0] + coordinate_from_metres(box[0] * unit) + steps[0] / 2,
                    origin[1] + coordinate_from_metres(box[3] * unit) - steps[1] / 2, steps[0],
                    steps[1]};
    return (window){grid, 0, 0, cells, cells};
}
