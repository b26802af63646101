// Writing every layer's file for one window.
#pragma once

#include "export/job.h"

// `suffix` goes before each extension. Each file is described at the end of `job->files`.
bool files_write(export_job *job, window area, const char *suffix, terrain_error **error);

// How often that evaluates the window: twice if files run in both directions through many bands.
int files_passes(const export_job *job, window area);
