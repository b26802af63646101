// libgeotiff and PROJ, loaded when a coordinate system is first met. With PROJ come curl and some
// thirty more libraries, which would slow the start of every program that never reads one.
#pragma once

#include "base/error.h"

#include <geo_normalize.h>
#include <geo_simpletags.h>
#include <geo_tiffp.h>
#include <geovalues.h>
#include <proj.h>

// clang-format off
#define GEO_FUNCTIONS(X) \
    X(GTIFAttachPROJContext) X(GTIFFree) X(GTIFFreeMemory) X(GTIFGetDefn) X(GTIFGetProj4Defn) \
    X(GTIFGetUOMLengthInfoEx) X(GTIFNewWithMethodsEx) X(GTIFSetSimpleTagsMethods) X(ST_Create) \
    X(ST_Destroy) X(ST_SetKey) X(proj_angular_output) X(proj_context_create) \
    X(proj_context_destroy) X(proj_context_set_enable_network) X(proj_create) \
    X(proj_create_from_wkt) X(proj_crs_get_coordinate_system) X(proj_cs_get_axis_info) \
    X(proj_destroy) X(proj_get_id_code) X(proj_get_type) X(proj_identify) \
    X(proj_int_list_destroy) X(proj_list_destroy) X(proj_list_get) X(proj_list_get_count) \
    X(proj_log_level) X(proj_trans)
// clang-format on

typedef struct {
#define GEO_POINTER(name) __typeof__(name) *name;
    GEO_FUNCTIONS(GEO_POINTER)
#undef GEO_POINTER
    // Silent, and never on the network. It belongs to one thread.
    PJ_CONTEXT *context;
} geo_library;

bool geo_library_open(geo_library *geo, terrain_error **error);
void geo_library_close(geo_library *geo);
