// The paths of a job's files.
#pragma once

#include "export/job.h"

// Sets the job's folder and name.
bool naming_begin(export_job *job, terrain_error **error);
bool naming_fills_folder(const export_job *job);

// These two refuse a path that another output has, or that the graph reads.
bool naming_place_layer(export_job *job, export_layer *layer, terrain_error **error);
bool naming_place_shapes(export_job *job, export_shapes *file, terrain_error **error);
