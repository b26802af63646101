// The JSON file that describes a preset's or a tiled build.
#pragma once

#include "export/job.h"

// All of the sidecar but its list of files, once the ranges are known. Every shard of a build makes
// the same plan, whose "build" changes whenever a file could.
json_t *sidecar_plan(export_job *job, terrain_error **error);

// Writes it, and the mosaics of a tiled build. `files` lists the build's files, and `written` gains
// these new ones.
bool sidecar_write(const char *folder, const json_t *plan, const json_t *files, json_t *written,
                   terrain_error **error);
