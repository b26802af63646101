#include "base/error.h"

#if TERRAIN_GEOTIFF

#include "io/geo_library.h"

#include <dlfcn.h>

bool geo_library_open(geo_library *geo, terrain_error **error)
{
    // PROJ's functions are found through libgeotiff, so both see the same PROJ. It stays loaded.
    void *library = dlopen(GEOTIFF_SONAME, RTLD_LAZY | RTLD_NODELETE);
    bool found = library != NULL;
#define GEO_FIND(name) found = found && (geo->name = dlsym(library, #name));
    GEO_FUNCTIONS(GEO_FIND)
    if (!found) {
        fail(error, TERRAIN_BAD_INPUT, "has a coordinate system, which needs libgeotiff: %s",
             dlerror());
    }
    if (library) {
        dlclose(library);
    }
    if (!found || !(geo->context = geo->proj_context_create())) {
        return found && fail_no_memory(error);
    }
    geo->proj_log_level(geo->context, PJ_LOG_NONE);
    geo->proj_context_set_enable_network(geo->context, false);
    return true;
}

void geo_library_close(geo_library *geo)
{
    geo->proj_context_destroy(geo->context);
}

#endif
