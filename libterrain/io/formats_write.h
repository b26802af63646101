// Choosing a file format.
#pragma once

#include "io/raster_write.h"

// By name or extension, in any letter case. The error lists those there are.
const raster_format *format_find(const char *name, terrain_error **error);
// A format whose CMake option is off has only its name.
bool format_is_built(const raster_format *format, terrain_error **error);
// These are not rasters, so format_find() refuses them.
bool format_is_for_shapes(const char *name);
