// Writing the outputs that are shapes.
#pragma once

#include "export/job.h"

// They are written in a coordinate system, if the world has one, and not in its metres or a tool's.
bool shapes_go_on_map(const export_job *job);
// They join the job's batch, in the coordinates that terrain_export_options describes.
bool shapes_write(export_job *job, terrain_error **error);
