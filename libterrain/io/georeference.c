#include "io/georeference.h"

#include "base/maths.h"

#include <math.h>
#include <string.h>

uint16_t *geo_keys_find(const geo_keys *keys, int id)
{
    for (size_t i = 4; i + 4 <= keys->directory_count; i += 4) {
        if (keys->directory[i] == id && keys->directory[i + 1] == 0) {
            return (uint16_t *)&keys->directory[i];
        }
    }
    return NULL;
}

int geo_keys_value(const geo_keys *keys, int id)
{
    const uint16_t *entry = geo_keys_find(keys, id);
    return entry ? entry[3] : 0;
}

geo_keys geo_keys_wgs84(bool pixel_is_point)
{
    return (geo_keys){
        // clang-format off
        .directory = {
            1,    1, 0, 3,                      // version 1.1.0, three keys
            1024, 0, 1, 2,                      // the model is geographic
            1025, 0, 1, pixel_is_point ? 2 : 1, // raster type
            2048, 0, 1, 4326,                   // its EPSG code
        },
        // clang-format on
        .directory_count = 16,
    };
}

void georeference_use_degrees(georeference *self, int64_t columns, int64_t rows,
                              double equatorial_radius, double polar_radius)
{
    self->in_degrees = self->has_center = true;
    self->longitude = remainder(self->west + self->cell_x * (double)columns / 2, 360);
    self->latitude = self->north - self->cell_y * (double)rows / 2;

    // The ellipsoid's radii of curvature, across the meridian and along it.
    double cosine = cos_degrees(self->latitude);
    double ratio = polar_radius / equatorial_radius;
    double shrink = 1 - (1 - ratio * ratio) * (1 - cosine * cosine);
    double across = equatorial_radius / sqrt(shrink);
    self->metres_x = across * cosine * (PI / 180);
    self->metres_y = across * ratio * ratio / shrink * (PI / 180);
}

bool georeference_matches(const georeference *a, const georeference *b)
{
    return a->in_degrees == b->in_degrees &&
           (!*a->system || !*b->system || strcmp(a->system, b->system) == 0);
}
