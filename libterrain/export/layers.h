// Deciding what to write, before any work starts.
#pragma once

#include "export/job.h"

// Gives the job its layers, each with its format, its path and the source of its range.
bool layers_choose(export_job *job, terrain_error **error);
