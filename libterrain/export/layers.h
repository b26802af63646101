// Deciding what to write, before any work starts.
#pragma once

#include "export/job.h"

// Gives the job its layers, each with its format, its path and the source of its range.
bool layers_choose(export_job *job, terrain_error **error);

// The output whose role is the height, or NULL.
const char *layers_height_name(const graph *source);
// The colour to drape over it; its node is NULL if there is none.
node_link layers_texture(const graph *source);
