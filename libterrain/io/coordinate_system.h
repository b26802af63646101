// Working out the units of a raster's coordinates, and where on Earth it lies. Each function
// completes a georeference whose corner and cell size are set.
#pragma once

#include "io/reader.h"

// From the georeference's GeoTIFF keys, which also give the unit of heights.
bool coordinate_system_from_keys(reader *self, terrain_error **error);
// From the .prj file beside the raster; false if there is none that can be understood.
bool coordinate_system_from_prj(reader *self);
// For a raster that states none: degrees if nothing else is plausible, with a warning.
void coordinate_system_guess(reader *self);
