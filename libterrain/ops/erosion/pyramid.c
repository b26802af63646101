#include "ops/erosion/pyramid.h"

#include <math.h>

enum {
    // Cells along the world's longer side: on the coarsest level by default, and its limits.
    USUAL_CELLS = 64,
    FEWEST_CELLS = 8,
    MOST_CELLS = 512,
    CELLS_PER_VALLEY = 8,
    REFERENCE_CELLS = 1024,
};

// Metres. A wider world has more valleys, since even the greatest ranges have theirs no farther
// apart.
static const double WIDE_WORLD = 100e3;
static const double ROOT_TWO = 1.4142135623730951;

// An import's own grid, so that it is not resampled; or else square cells.
static window reference_window(const world *place)
{
    if (!window_is_empty(place->source)) {
        return place->source;
    }
    bounds edges = place->bounds;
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
    pyramid levels = {reference_window(place)};
    lattice grid = levels.reference.lattice;
    double x = lattice_spacing_x(grid);
    double y = lattice_spacing_y(grid);
    double side = fmax(x * (double)levels.reference.columns, y * (double)levels.reference.rows);
    double valley = node_number(self, "valley_size");
    double usual = side / (side > WIDE_WORLD ? 2 * USUAL_CELLS : USUAL_CELLS);
    double coarsest = valley > 0 ? valley / CELLS_PER_VALLEY : usual;
    coarsest = fmin(fmax(coarsest, side / MOST_CELLS), side / FEWEST_CELLS);
    levels.coarsest = nearest_level(coarsest, sqrt(x * y));
    return levels;
}

double cell_side(window area)
{
    return sqrt(cell_area(area));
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
    coordinate west = window_x(from, 0) - from.lattice.step_x / 2;
    coordinate north = window_y(from, 0) + from.lattice.step_y / 2;
    coordinate step_x = times_power_of_two(from.lattice.step_x, level);
    coordinate step_y = times_power_of_two(from.lattice.step_y, level);
    lattice grid = {west + step_x / 2, north - step_y / 2, step_x, step_y};
    return (window){grid, 0, 0, cells_of_level(from.columns, level),
                    cells_of_level(from.rows, level)};
}
