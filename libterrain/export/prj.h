// The .prj or .aux.xml file that tells a GIS the coordinate system of a raster that cannot hold it.
#pragma once

#include "export/job.h"

#define PRJ_ENDING ".prj"

// Sets the job's `prj`, if a layer needs one or a CSV has one, and the world has a system.
bool prj_prepare(export_job *job, terrain_error **error);
// Refuses a raster whose .prj is another dataset's, and names another system.
bool prj_check(export_job *job, const export_layer *layer, const char *suffix,
               terrain_error **error);
// Refuses a CSV beside a .prj that does not describe it.
bool prj_check_shapes(export_job *job, const export_shapes *file, terrain_error **error);
// Adds it to the job's batch. With no system, the .prj of the raster being replaced goes instead.
bool prj_write(export_job *job, const export_layer *layer, const char *suffix,
               terrain_error **error);
