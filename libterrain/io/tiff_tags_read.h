// The tags that GeoTIFF and GDAL add to TIFF.
#pragma once

#include "io/reader.h"

#include <tiffio.h>

// Sets the reader's place, coordinate system, no-data value and scale, for a band from 0.
bool tiff_read_geo_tags(reader *self, TIFF *file, int band, terrain_error **error);
