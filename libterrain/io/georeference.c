#include "io/georeference.h"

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
