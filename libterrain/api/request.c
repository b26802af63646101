#include "api/request.h"

#include <math.h>

// Far more samples than any lattice has within reach, and safe to add.
#define LARGEST_INDEX ((int64_t)1 << 50)

static bool is_spacing(double metres)
{
    return metres >= FINEST_SPACING && metres <= COARSEST_SPACING;
}

static bool is_position(double x, double y)
{
    return fabs(x) <= FARTHEST_METRES && fabs(y) <= FARTHEST_METRES;
}

static bool fail_too_far(const char *what, terrain_error **error)
{
    return fail(error, TERRAIN_OVER_LIMIT, "%s lies past the limit of %g m from the origin", what,
                FARTHEST_METRES);
}

static bool read_lattice(const terrain_lattice *given, lattice *grid, terrain_error **error)
{
    if (!is_spacing(given->spacing_x) || !is_spacing(given->spacing_y)) {
        return fail(error, TERRAIN_OVER_LIMIT,
                    "the lattice's spacing is %g by %g m; the limits are %g and %g m",
                    given->spacing_x, given->spacing_y, FINEST_SPACING, COARSEST_SPACING);
    }
    if (!is_position(given->x, given->y)) {
        return fail_too_far("the lattice", error);
    }
    *grid = (lattice){coordinate_from_metres(given->x), coordinate_from_metres(given->y),
                      coordinate_from_metres(given->spacing_x),
                      coordinate_from_metres(given->spacing_y)};
    return true;
}

static bool check_points(const terrain_request *request, terrain_error **error)
{
    for (size_t i = 0; i < request->point_count; i++) {
        if (!is_position(request->points[2 * i], request->points[2 * i + 1])) {
            return fail(error, TERRAIN_OVER_LIMIT,
                        "point %zu is not a position within the limit of %g m from the origin", i,
                        FARTHEST_METRES);
        }
    }
    return true;
}

static bool is_index(int64_t value)
{
    return value > -LARGEST_INDEX && value < LARGEST_INDEX;
}

bool request_window(const terrain_request *request, const graph *source, window *area,
                    terrain_error **error)
{
    *area = source->world.window;
    terrain_window given = request->window;
    if (request->lattice && !read_lattice(request->lattice, &area->lattice, error)) {
        return false;
    }
    if (request->points) {
        return check_points(request, error);
    }
    if (given.column || given.row || given.columns || given.rows || request->lattice) {
        *area = (window){area->lattice, given.column, given.row, given.columns, given.rows};
    }
    if (window_is_empty(*area)) {
        return fail(error, TERRAIN_BAD_INPUT, "the window needs at least one column and one row");
    }
    if (window_samples(*area) > (double)source->limits.samples) {
        return fail(error, TERRAIN_OVER_LIMIT, "%.0f samples are past the limit of %.0f (samples)",
                    window_samples(*area), (double)source->limits.samples);
    }
    bool in_reach = is_index(area->column) && is_index(area->row) && is_index(area->columns) &&
                    is_index(area->rows) && window_is_within_reach(*area);
    return in_reach || fail_too_far("the window", error);
}
