// Where a build goes.
#pragma once

#include "arguments.h"

typedef struct {
    // For terrain_export_options; both NULL for standard output.
    char *path, *name;
} build_path;

// False if there is no memory. Release it either way.
bool build_path_choose(build_path *self, const arguments *given, const char *graph_path,
                       int64_t seed);
void build_path_release(build_path *self);

// Whether each build of a batch gets files of its own.
bool build_paths_differ_by_seed(const arguments *given);
