// Writing the outputs that are shapes.
#pragma once

#include "export/job.h"

// In the preset's axes, else in the coordinates that a GeoTIFF of the same build has.
bool points_write(export_job *job, terrain_error **error);
