#include "ops/shapes/longitudes.h"

#include "io/georeference.h"

#include <math.h>

typedef struct {
    double west, east;
} span;

static double middle_of(span of)
{
    return (of.west + of.east) / 2;
}

// An edge of over half a turn may be meant either way round, so it stays as it has arrived. One of
// a whole turn closes Antarctica along the pole. `turn` is in the world's metres.
static void join_edges(shape_vertex *run, size_t count, const double *longitudes, double turn)
{
    double shift = 0;
    for (size_t i = 1; i < count; i++) {
        double degrees = longitudes ? longitudes[i] - longitudes[i - 1] : 0;
        if (fabs(degrees) <= 180 || fabs(fabs(degrees) - 360) < 1e-6) {
            shift = turn * rint((run[i - 1].x - run[i].x) / turn + degrees / 360);
        }
        run[i].x += shift;
    }
}

// By whole turns.
static span bring_near(shape_vertex *run, size_t count, double near, double turn)
{
    span found = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        found = (span){fmin(found.west, run[i].x), fmax(found.east, run[i].x)};
    }
    double turns = (near - middle_of(found)) / turn;
    // One that lies on the grid's very end stays there.
    double shift = fabs(turns) > 0.5 + 1e-9 ? turn * rint(turns) : 0;
    for (size_t i = 0; i < count; i++) {
        run[i].x += shift;
    }
    return (span){found.west + shift, found.east + shift};
}

static void add_again(shapes_builder *all, shape_part part, double shift)
{
    shapes_begin(all, part.kind);
    for (size_t i = 0; i < part.count; i++) {
        shape_vertex vertex = all->vertices.items[part.first + i];
        vertex.x += shift;
        vertex.id |= SHAPE_ID_REPEATS;
        shapes_add(all, vertex);
    }
}

void longitudes_mend(shapes_builder *all, size_t first, const double *longitudes,
                     const world *place)
{
    double cell = lattice_spacing_x(place->source.lattice);
    double turn = 360 / place->georeference->cell_x * cell;
    double west = coordinate_to_metres(window_x(place->source, 0));
    // Between the outer samples: what only touches an end of the grid is not wanted at the other.
    span grid = {west, west + cell * (double)(place->source.columns - 1)}, outer = grid;
    for (size_t i = 0, count = all->parts.count; i < count; i++) {
        shape_part part = all->parts.items[i];
        if (part.first < first || part.kind == SHAPE_POINTS) {
            continue;
        }
        shape_vertex *run = all->vertices.items + part.first;
        join_edges(run, part.count, longitudes ? longitudes + (part.first - first) : NULL, turn);
        bool is_hole = part.kind == SHAPE_HOLE;
        span own = bring_near(run, part.count, middle_of(is_hole ? outer : grid), turn);
        outer = is_hole ? outer : own;
        if (outer.west + turn < grid.east) {
            add_again(all, part, turn);
        } else if (outer.east - turn > grid.west) {
            add_again(all, part, -turn);
        }
    }
}
