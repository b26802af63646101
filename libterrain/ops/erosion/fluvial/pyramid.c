#include "ops/erosion/fluvial/pyramid.h"

#include "base/maths.h"
#include "ops/erosion/fluvial/circle.h"
#include "ops/sheet.h"

#include <math.h>

enum {
    // Valleys along the world's longer side: by default, and the limits.
    USUAL_VALLEYS = 8,
    FEWEST_VALLEYS = 1,
    MOST_VALLEYS = 64,
    CELLS_PER_VALLEY = 8,
    REFERENCE_CELLS = 1024,
};

// By default the main valleys lie at least this many hillslopes apart, if the world has room for
// two.
static const double HILLSLOPES_PER_VALLEY = 5;
// Metres. A wider world has more valleys, since even the greatest ranges have theirs no farther
// apart.
static const double WIDE_WORLD = 100e3;
// Metres: about how far apart the great rivers lie on a map of the Earth.
static const double PLANET_VALLEYS = 320e3;
static const double ROOT_TWO = 1.4142135623730951;

// An import's own grid, so that it is not resampled; or else square cells. One face of a planet
// stands for the world.
static window reference_window(const node *self, const world *place)
{
    if (place->planet) {
        coordinate step = coordinate_from_metres(PI / 2 * place->planet->radius / REFERENCE_CELLS);
        return (window){{0, 0, step, step}, 0, 0, REFERENCE_CELLS, REFERENCE_CELLS};
    }
    if (!window_is_empty(place->source)) {
        return circle_part(self, place, place->source);
    }
    bounds edges = circle_bounds(self, place);
    coordinate width = edges.east - edges.west;
    coordinate height = edges.north - edges.south;
    coordinate step = greater(width, height) / REFERENCE_CELLS;
    lattice grid = {edges.west + step / 2, edges.north - step / 2, step, step};
    // The step is rounded down, which must not add a row.
    return (window){grid, 0, 0, greater(divide_up(width - step / 64, step), 1),
                    greater(divide_up(height - step / 64, step), 1)};
}

static int nearest_level(double cell, double reference_cell)
{
    return ilogb(ROOT_TWO * cell / reference_cell);
}

pyramid pyramid_of(const node *self, const world *place)
{
    pyramid levels = {reference_window(self, place), world_is_closed(place) ? place : NULL};
    lattice grid = levels.reference.lattice;
    double x = lattice_spacing_x(grid);
    double y = lattice_spacing_y(grid);
    double side = fmax(x * (double)levels.reference.columns, y * (double)levels.reference.rows);
    double valley = node_number(self, "valley_size");
    double usual = fmax(side / (side > WIDE_WORLD ? 2 * USUAL_VALLEYS : USUAL_VALLEYS),
                        fmin(HILLSLOPES_PER_VALLEY * node_number(self, "hillslope"), side / 2));
    usual = place->planet ? fmin(usual, PLANET_VALLEYS) : usual;
    valley = fmin(fmax(valley > 0 ? valley : usual, side / MOST_VALLEYS), side / FEWEST_VALLEYS);
    levels.coarsest = nearest_level(valley / CELLS_PER_VALLEY, sqrt(x * y));
    return levels;
}

static int64_t times_power_of_two(int64_t value, int power)
{
    return power >= 0 ? value << power : value >> -power;
}

static int64_t cells_of_level(int64_t cells, int level)
{
    return level >= 0 ? divide_up(cells, (int64_t)1 << level) : cells << -level;
}

window pyramid_window(pyramid levels, int level)
{
    window from = levels.reference;
    if (levels.closed) {
        return sheet_window(levels.closed, ldexp(lattice_spacing_x(from.lattice), level),
                            ldexp(lattice_spacing_y(from.lattice), level));
    }
    coordinate west = window_x(from, 0) - from.lattice.step_x / 2;
    coordinate north = window_y(from, 0) + from.lattice.step_y / 2;
    coordinate step_x = times_power_of_two(from.lattice.step_x, level);
    coordinate step_y = times_power_of_two(from.lattice.step_y, level);
    lattice grid = {west + step_x / 2, north - step_y / 2, step_x, step_y};
    return (window){grid, 0, 0, cells_of_level(from.columns, level),
                    cells_of_level(from.rows, level)};
}
