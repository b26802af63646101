// Choosing a file format.
#pragma once

#include "io/raster_write.h"

// By name or extension, in any letter case. The error lists those there are.
const raster_format *format_find(const char *name, terrain_error **error);

// What follows the last dot of the file's own name, or NULL.
const char *path_extension(const char *path);
