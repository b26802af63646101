// Decides which files a posted graph may read.
#pragma once

#include "store/store.h"

typedef struct {
    const store *store;
    // A real path, or NULL if graphs may read only assets.
    const char *files;
} sandbox;

// A terrain_graph_options.resolve_file, whose `user` is a sandbox.
char *sandbox_resolve(void *user, const char *name);
