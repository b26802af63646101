// GDAL virtual rasters, through which a GIS opens a layer's tiles as one.
#pragma once

#include "base/error.h"

#include <jansson.h>

// One STEM.vrt for each layer in a format that GDAL reads; the arguments are sidecar_write()'s.
bool mosaics_write(const char *folder, const json_t *plan, const json_t *files, json_t *written,
                   terrain_error **error);
