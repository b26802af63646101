// Where an imported raster lies in the world.
#include "ops/input/import.h"

#include "base/observer.h"

#include <math.h>

// In metres: the raster's centre, and the distance between its samples.
typedef struct {
    double center[2], spacing[2];
} placement;

static const char *name_of_system(const georeference *place, bool confidential)
{
    return *place->system && !confidential ? place->system
           : place->in_degrees             ? "degrees"
                                           : "a projected system";
}

// By its coordinates, at the scale that the world's own raster has.
static bool place_beside_source(placement *spot, const raster_facts *facts, const node *self,
                                const node_loader *loader, terrain_error **error)
{
    const georeference *own = &facts->georeference, *base = loader->world->georeference;
    if (!georeference_matches(own, base)) {
        return node_fail(self, "file", error, TERRAIN_BAD_INPUT,
                         "this raster is in %s and the world's is in %s; reproject it with "
                         "gdalwarp, or state its \"center\"",
                         name_of_system(own, loader->confidential),
                         name_of_system(base, loader->confidential));
    }
    window source = loader->world->source;
    double scale_x = lattice_spacing_x(source.lattice) / base->cell_x;
    double scale_y = lattice_spacing_y(source.lattice) / base->cell_y;
    double east = own->west - base->west + (own->cell_x * facts->columns - base->cell_x) / 2;
    double south = base->north - own->north + (own->cell_y * facts->rows - base->cell_y) / 2;
    *spot = (placement){{coordinate_to_metres(window_x(source, 0)) + east * scale_x,
                         coordinate_to_metres(window_y(source, 0)) - south * scale_y},
                        {own->cell_x * scale_x, own->cell_y * scale_y}};
    return true;
}

static placement default_placement(const raster_facts *facts, const world *place,
                                   const double steps[2])
{
    placement spot = {{0, 0}, {1, 1}};
    if (place) {
        bounds edges = place->bounds;
        spot = (placement){{coordinate_to_metres(edges.west / 2 + edges.east / 2),
                            coordinate_to_metres(edges.south / 2 + edges.north / 2)},
                           {coordinate_to_metres(edges.east - edges.west) / steps[0],
                            coordinate_to_metres(edges.north - edges.south) / steps[1]}};
    }
    if (facts->placed) {
        spot.spacing[0] = facts->georeference.cell_x * facts->georeference.metres_x;
        spot.spacing[1] = facts->georeference.cell_y * facts->georeference.metres_y;
    }
    return spot;
}

static bool choose_placement(placement *spot, const raster_facts *facts, const node *self,
                             const node_loader *loader, terrain_error **error)
{
    const node_value *center = node_value_of(self, "center"), *size = node_value_of(self, "size");
    const node_value *spacing = node_value_of(self, "spacing");
    if (size->given && spacing->given) {
        return node_fail(self, "spacing", error, TERRAIN_BAD_INPUT,
                         "state \"size\" or \"spacing\", not both");
    }
    const world *place = loader->world;
    // An image follows the world's layout: its outer samples or its outer corners meet the edges.
    int on_edges = place && place->vertex_layout && !facts->placed;
    double steps[2] = {fmax((double)facts->columns - on_edges, 1),
                       fmax((double)facts->rows - on_edges, 1)};
    *spot = default_placement(facts, place, steps);
    if (facts->placed && place && place->georeference && !center->given &&
        !place_beside_source(spot, facts, self, loader, error)) {
        return false;
    }
    for (int axis = 0; axis < 2; axis++) {
        spot->center[axis] = center->given ? center->numbers[axis] : spot->center[axis];
        spot->spacing[axis] = spacing->given ? spacing->numbers[axis]
                              : size->given  ? size->numbers[axis] / steps[axis]
                                             : spot->spacing[axis];
    }
    return true;
}

static bool check_placement(placement spot, const raster_facts *facts, const node *self,
                            terrain_error **error)
{
    double counts[2] = {(double)facts->columns, (double)facts->rows};
    for (int axis = 0; axis < 2; axis++) {
        if (!(spot.spacing[axis] >= FINEST_SPACING && spot.spacing[axis] <= COARSEST_SPACING)) {
            return node_fail(self, NULL, error, TERRAIN_OVER_LIMIT,
                             "the raster's cells would be %g m, and the limits are %g and %g m; "
                             "state its \"spacing\" or \"cell_unit\"",
                             spot.spacing[axis], FINEST_SPACING, COARSEST_SPACING);
        }
        if (!(fabs(spot.center[axis]) + spot.spacing[axis] * counts[axis] / 2 <= FARTHEST_METRES)) {
            return node_fail(self, NULL, error, TERRAIN_OVER_LIMIT,
                             "the raster would reach past the limit of %g m from the origin",
                             FARTHEST_METRES);
        }
    }
    return true;
}

static window window_of(placement spot, const raster_facts *facts)
{
    // Even steps have an exact half.
    coordinate half_x = coordinate_from_metres(spot.spacing[0] / 2);
    coordinate half_y = coordinate_from_metres(spot.spacing[1] / 2);
    lattice grid = {coordinate_from_metres(spot.center[0]) - (facts->columns - 1) * half_x,
                    coordinate_from_metres(spot.center[1]) + (facts->rows - 1) * half_y, 2 * half_x,
                    2 * half_y};
    return (window){grid, 0, 0, facts->columns, facts->rows};
}

// Whether both ends of an axis lie on another lattice's samples, but for rounding.
static bool lies_on(coordinate distance, coordinate step, int64_t count, coordinate other_step,
                    int64_t *index)
{
    const double tolerance = 1e-3;
    double first = (double)distance / (double)other_step;
    double drift = (double)(step - other_step) / (double)other_step * (double)count;
    *index = llrint(first);
    return fabs(first - (double)*index) < tolerance && fabs(drift) < tolerance;
}

// On the world's very lattice, a build gets the stored values back exactly.
static window snapped(window area, lattice grid)
{
    window moved = {grid, 0, 0, area.columns, area.rows};
    lattice own = area.lattice;
    return lies_on(own.x - grid.x, own.step_x, area.columns, grid.step_x, &moved.column) &&
                   lies_on(grid.y - own.y, own.step_y, area.rows, grid.step_y, &moved.row)
               ? moved
               : area;
}

// Half a cell beyond the outer samples, and a hair more for the rounding of a vertex on the edge.
static bounds edges_of(window area)
{
    bounds samples = window_bounds(area);
    coordinate margin_x = area.lattice.step_x / 2 + area.lattice.step_x / 1024;
    coordinate margin_y = area.lattice.step_y / 2 + area.lattice.step_y / 1024;
    return (bounds){samples.west - margin_x, samples.south - margin_y, samples.east + margin_x,
                    samples.north + margin_y};
}

bool import_place(imported *data, const node *self, const node_loader *loader,
                  terrain_error **error)
{
    const raster_facts *facts = raster_facts_of(data->samples);
    placement spot;
    if (!choose_placement(&spot, facts, self, loader, error) ||
        !check_placement(spot, facts, self, error)) {
        return false;
    }
    const world *place = loader->world;
    window area = window_of(spot, facts);
    data->grid = (node_grid){place ? snapped(area, place->window.lattice) : area,
                             facts->placed ? &facts->georeference : NULL};
    bounds edges = data->edges = edges_of(data->grid.window);
    if (place && !place->endless &&
        (edges.west > place->bounds.east || edges.east < place->bounds.west ||
         edges.south > place->bounds.north || edges.north < place->bounds.south)) {
        observer_warn(loader->observer, "%s: the raster lies wholly outside the world", self->name);
    }
    return true;
}
