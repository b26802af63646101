#include "export/place.h"

#include "base/text.h"
#include "io/tiff_tags.h"

#include <string.h>

#include <math.h>

enum { KEY_GEOGRAPHIC_SYSTEM = 2048, KEY_PROJECTED_SYSTEM = 3072, USER_DEFINED = 32767 };
enum { IN_DOUBLES = TAG_KEY_DOUBLES };
// Of an imported cell, that is taken as exact.
static const double FINEST_SHARE = 1.0 / 1024;

static double middle(coordinate low, coordinate high)
{
    return (coordinate_to_metres(low) + coordinate_to_metres(high)) / 2;
}

static geo_keys keys_around_anchor(const world *whole)
{
    return (geo_keys){
        // clang-format off
        .directory = {
            1,    1,          0, 12,           // version 1.1.0, twelve keys
            1024, 0,          1, 1,            // the model is projected
            1025, 0,          1, 1,            // a pixel is an area
            2048, 0,          1, 4326,         // on WGS 84
            3072, 0,          1, USER_DEFINED, // system
            3074, 0,          1, USER_DEFINED, // projection
            3075, 0,          1, 1,            // transverse Mercator
            3076, 0,          1, 9001,         // metres
            3080, IN_DOUBLES, 1, 0,            // longitude of the origin
            3081, IN_DOUBLES, 1, 1,            // its latitude
            3082, IN_DOUBLES, 1, 2,            // false easting
            3083, IN_DOUBLES, 1, 3,            // false northing
            3092, IN_DOUBLES, 1, 4,            // scale
        },
        // clang-format on
        .directory_count = 52,
        .doubles = {whole->longitude, whole->latitude,
                    middle(whole->bounds.west, whole->bounds.east),
                    middle(whole->bounds.south, whole->bounds.north), 1},
        .double_count = 5,
    };
}

// Coordinates are rounded to 2^-32 m, which must not show as -499.999999997.
static double tidy(double value, double grain, double tolerance)
{
    double nearest = rint(value / grain) * grain;
    return fabs(value - nearest) <= tolerance ? nearest : value;
}

static georeference generated_place(const world *whole, window area)
{
    double cell_x = lattice_spacing_x(area.lattice), cell_y = lattice_spacing_y(area.lattice);
    return (georeference){
        .west = tidy(coordinate_to_metres(window_x(area, 0)) - cell_x / 2, 1, 1e-6 * cell_x),
        .north = tidy(coordinate_to_metres(window_y(area, 0)) + cell_y / 2, 1, 1e-6 * cell_y),
        .cell_x = cell_x,
        .cell_y = cell_y,
        .keys = whole->has_anchor ? keys_around_anchor(whole) : (geo_keys){.directory_count = 0},
    };
}

static georeference imported_place(const world *whole, window area)
{
    georeference place = *whole->georeference;
    lattice source = whole->source.lattice;
    double ratio_x = tidy((double)area.lattice.step_x / (double)source.step_x, FINEST_SHARE, 1e-9);
    double ratio_y = tidy((double)area.lattice.step_y / (double)source.step_y, FINEST_SHARE, 1e-9);
    double across =
        (double)(window_x(area, 0) - window_x(whole->source, 0)) / (double)source.step_x;
    double down = (double)(window_y(whole->source, 0) - window_y(area, 0)) / (double)source.step_y;
    place.west += tidy(across + (1 - ratio_x) / 2, FINEST_SHARE, 1e-6) * place.cell_x;
    place.north -= tidy(down + (1 - ratio_y) / 2, FINEST_SHARE, 1e-6) * place.cell_y;
    place.cell_x *= ratio_x;
    place.cell_y *= ratio_y;
    return place;
}

static bool is_the_import(const world *whole, window area, node_link output)
{
    const node_grid *grid = output.node ? output.node->grid : NULL;
    return grid && whole->georeference && grid->georeference == whole->georeference &&
           output.port == 0 && lattice_equal(area.lattice, whole->source.lattice);
}

georeference place_of(const world *whole, window area, node_link output)
{
    georeference place =
        whole->georeference ? imported_place(whole, area) : generated_place(whole, area);
    if (!is_the_import(whole, area, output)) {
        place.type = SAMPLE_FLOAT32;
        place.has_no_data = true;
        place.no_data = NAN;
    }
    return place;
}

char *place_system_name(const world *whole)
{
    if (whole->georeference) {
        int key = whole->georeference->in_degrees ? KEY_GEOGRAPHIC_SYSTEM : KEY_PROJECTED_SYSTEM;
        int code = geo_keys_value(&whole->georeference->keys, key);
        return code && code != USER_DEFINED ? text_format("EPSG:%d", code) : strdup("");
    }
    if (!whole->has_anchor) {
        return strdup("");
    }
    geo_keys keys = keys_around_anchor(whole);
    return text_format("+proj=tmerc +datum=WGS84 +lon_0=%.15g +lat_0=%.15g +x_0=%.15g +y_0=%.15g",
                       keys.doubles[0], keys.doubles[1], keys.doubles[2], keys.doubles[3]);
}
