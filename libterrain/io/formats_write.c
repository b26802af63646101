#include "io/formats_write.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

static const raster_format *const formats[] = {
    &format_png,         &format_png8,      &format_r16, &format_raw, &format_f32,
    &format_terrain_rgb, &format_terrarium, &format_tif, &format_exr, &format_exr_rgb,
    &format_asc,         &format_glb,       &format_obj, &format_stl,
};

bool format_is_built(const raster_format *format, terrain_error **error)
{
    return format->write ||
           fail(error, TERRAIN_BAD_INPUT, "this libterrain was built without %s", format->name);
}

const raster_format *format_find(const char *name, terrain_error **error)
{
    name = strcasecmp(name, "tiff") == 0 ? "tif" : name;
    char names[256] = "";
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strcasecmp(name, formats[i]->name) == 0) {
            return formats[i];
        }
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", formats[i]->name);
    }
    fail(error, TERRAIN_BAD_INPUT,
         "there is no format \"%s\"; the formats are %s, and csv and geojson for shapes", name,
         names);
    return NULL;
}

bool format_is_for_shapes(const char *name)
{
    return strcasecmp(name, "csv") == 0 || strcasecmp(name, "geojson") == 0;
}
