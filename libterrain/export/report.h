// The list of files that a call returns.
#pragma once

#include "base/error.h"

#include <jansson.h>

// Returns the new entry, which `files` owns. `path` may be NULL.
json_t *report_add_file(json_t *files, const char *path, const char *format, const char *media_type,
                        uint64_t bytes, terrain_error **error);

// Writes a text file and lists it. Takes over `text`, which is NULL if memory ran out.
bool report_write_text(json_t *files, const char *path, const char *format, const char *media_type,
                       char *text, terrain_error **error);
