// Writing this worker's share of a tiled build.
#pragma once

#include "export/job.h"

bool tiled_write(export_job *job, const json_t *plan, terrain_error **error);
