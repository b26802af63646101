// Builds a job's result on disk: one file, or an archive of many.
#pragma once

#include "work/build.h"

// Loads and plans a job's graph, and checks what the query asks of it. Free it with build_free().
build *job_build_load(engine *owner, const buffer *text, json_t *query, json_t **problem);

// Leaves the result as the only file in `folder`, and returns its name, media type, size and
// range. `source->request.observer` follows the work.
json_t *job_result_make(build *source, const char *folder, json_t **problem);
