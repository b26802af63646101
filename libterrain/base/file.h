// Whole files in, and files that appear by rename.
#pragma once

#include "base/error.h"

#include <stdio.h>

// The file's bytes and a final NUL, from malloc(). A longer file than `limit` is refused.
char *file_read(const char *path, size_t limit, size_t *length, terrain_error **error);
// The same, for a graph or a text that it names. A refusal names the limit.
char *file_read_source(const char *path, size_t graph_bytes, size_t *length, terrain_error **error);

// A file being written beside its destination. A device or a pipe is written in place.
typedef struct {
    FILE *stream;
    char *path, *temporary;
} file_draft;

// Also makes the folders that lead to `path`.
bool file_draft_open(file_draft *draft, const char *path, terrain_error **error);
// Each of these ends the draft. Discarding an ended or zeroed draft does nothing.
bool file_draft_publish(file_draft *draft, terrain_error **error);
void file_draft_discard(file_draft *draft);

bool file_write(const char *path, const void *bytes, size_t count, terrain_error **error);

// Makes every folder named before the last '/' of `path`.
bool file_make_parents(const char *path, terrain_error **error);

// What follows the last dot of the file's own name, or NULL.
const char *path_extension(const char *path);
