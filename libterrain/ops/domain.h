// Where a field is evaluated. Coordinates are exact integers, so that a sample's position does not
// depend on the window that holds it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// In units of 2^-32 m.
typedef int64_t coordinate;

#define COORDINATES_PER_METRE 4294967296.0
// Every position that is evaluated lies within this many metres of the origin, on each axis.
#define FARTHEST_METRES 1e9
#define FINEST_SPACING 1e-4
#define COARSEST_SPACING 1e6

coordinate coordinate_from_metres(double metres);
double coordinate_to_metres(coordinate value);

// Sample (column, row) lies at (x + column * step_x, y - row * step_y). Steps are positive.
typedef struct {
    coordinate x, y;
    coordinate step_x, step_y;
} lattice;

typedef struct {
    lattice lattice;
    int64_t column, row;
    int64_t columns, rows;
} window;

// Edges included.
typedef struct {
    coordinate west, south, east, north;
} bounds;

#define BOUNDS_EVERYWHERE ((bounds){INT64_MIN, INT64_MIN, INT64_MAX, INT64_MAX})
#define BOUNDS_NOWHERE ((bounds){INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN})

// The samples of a window or, if `positions` is set, as many samples that lie anywhere within
// `bounds`. Operators that need neighbours then run on the window's lattice and are interpolated.
typedef struct {
    window window;
    struct task *positions;
    bounds bounds;
    // On a planet, operators store directions instead of positions. Those lie within `slack` metres
    // of ground from `bounds`.
    bool holds_directions;
    double slack;
} domain;

static inline int64_t lesser(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

// By a positive divisor.
static inline int64_t divide_down(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline int64_t divide_up(int64_t value, int64_t divisor)
{
    return -divide_down(-value, divisor);
}

bool lattice_equal(lattice a, lattice b);
double lattice_spacing_x(lattice grid);
double lattice_spacing_y(lattice grid);
// The larger of the two.
double lattice_spacing(lattice grid);

// Square cells of 2^level metres with a corner at the origin, the same for every request. Cell
// (c, r) of a level covers cells (2c..2c+1, 2r..2r+1) of the level below.
lattice lattice_of_level(int level);
// The coarsest level whose cells are no larger than `metres`.
int level_at_most(double metres);

coordinate window_x(window area, int64_t column_within);
coordinate window_y(window area, int64_t row_within);
double window_samples(window area);
bool window_is_empty(window area);
bool window_equal(window a, window b);
// False if their lattices differ.
bool window_contains(window outer, window inner);
// No sample lies past FARTHEST_METRES.
bool window_is_within_reach(window area);
window window_grow(window area, int64_t columns, int64_t rows);
// These two take windows of one lattice. An intersection may be empty.
window window_union(window a, window b);
window window_intersection(window a, window b);
// The part of `area` from its own sample (column, row), cut off at its edges.
window window_part(window area, int64_t column, int64_t row, int64_t columns, int64_t rows);
bounds window_bounds(window area);

// The samples of `grid` around `area`, and `margin` more on each side. Linear interpolation needs
// a margin of 0, and cubic 1.
window window_covering(lattice grid, bounds area, int64_t margin);

// Cells that each cover `across` by `down` samples of `fine`, starting at its sample (0, 0).
lattice lattice_of_blocks(lattice fine, int64_t across, int64_t down);
// The samples of `fine` that a window of such blocks covers.
window window_under_blocks(window blocks, lattice fine, int64_t across, int64_t down);

bool bounds_are_finite(bounds area);
bool bounds_are_empty(bounds area);
bounds bounds_union(bounds a, bounds b);
bounds bounds_intersection(bounds a, bounds b);
// Everywhere, if the result would reach past the farthest coordinate.
bounds bounds_grow(bounds area, double metres);
// In metres.
double bounds_longer_side(bounds area);

domain domain_of(window area);
