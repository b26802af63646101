#include "export/formats.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

static const raster_format *const formats[] = {
    &format_png, &format_png8,        &format_r16,       &format_raw,
    &format_f32, &format_terrain_rgb, &format_terrarium,
};

const raster_format *format_find(const char *name, terrain_error **error)
{
    char names[256] = "";
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strcasecmp(name, formats[i]->name) == 0) {
            return formats[i];
        }
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", formats[i]->name);
    }
    fail(error, TERRAIN_BAD_INPUT, "there is no format \"%s\"; the formats are %s", name, names);
    return NULL;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && dot[1] && !strchr(dot, '/') ? dot + 1 : NULL;
}
