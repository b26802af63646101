#include "ops/erosion/fluvial/circle.h"

#include "launchers/erosion/fluvial/ports.h"
#include "ops/directions.h"

#include <math.h>

// Cells beyond the rim, where nothing changes, so that interpolation finds no change further out.
enum { UNCHANGED_CELLS = 2 };

bool has_circle(const node *self)
{
    return node_number(self, "within") > 0;
}

static bool crops_world(const node *self, const world *place)
{
    return has_circle(self) && !world_is_closed(place);
}

static coordinate nearest_between(double metres, coordinate low, coordinate high)
{
    return lesser(greater(coordinate_from_metres(metres), low), high);
}

// A circle outside the world changes nothing, but there must be some square to solve.
bounds circle_bounds(const node *self, const world *place)
{
    bounds edges = place->bounds;
    if (!crops_world(self, place)) {
        return edges;
    }
    const double *middle = node_value_of(self, "around")->numbers;
    coordinate x = nearest_between(middle[0], edges.west, edges.east);
    coordinate y = nearest_between(middle[1], edges.south, edges.north);
    double radius = fmax(node_number(self, "within"), 1);
    return bounds_intersection(edges, bounds_grow((bounds){x, y, x, y}, radius));
}

window circle_part(const node *self, const world *place, window whole)
{
    if (!crops_world(self, place)) {
        return whole;
    }
    window part = window_intersection(
        whole, window_covering(whole.lattice, circle_bounds(self, place), UNCHANGED_CELLS));
    return window_is_empty(part) ? whole : part;
}

void fade_to_rim(op_call *call, field values, field outside)
{
    if (!has_circle(call->node)) {
        return;
    }
    window area = call->domain.window;
    const double *middle = node_value_of(call->node, "around")->numbers;
    positions_argument positions =
        world_is_closed(call->world) ? arg_positions_about(call, middle) : arg_window(area);
    launch_fade_to_rim(call, weighing(each_vector(area), 2), positions, values, values, outside,
                       arg_position(call, "around"), arg_float(op_number(call, "within")));
}
