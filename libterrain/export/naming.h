// The paths of a job's files.
#pragma once

#include "export/job.h"

// Sets the job's folder and name.
bool naming_begin(export_job *job, terrain_error **error);
bool naming_fills_folder(const export_job *job);

// These two refuse a path that another output has, or that the graph reads.
bool naming_place_layer(export_job *job, export_layer *layer, terrain_error **error);
bool naming_place_shapes(export_job *job, export_shapes *file, terrain_error **error);
// They leave this to whoever writes a tile, since a shard should look only at its own.
bool naming_check_not_read(const export_job *job, const char *path, terrain_error **error);
