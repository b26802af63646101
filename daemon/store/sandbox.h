// Decides which files a posted graph may read.
#pragma once

#include "store/store.h"

typedef struct {
    const store *store;
    // A real path, or NULL if graphs may read only assets.
    const char *files;
} sandbox;

// The real path of a file that a graph names, or NULL if it may not read that.
char *sandbox_resolve(const sandbox *self, const char *name);
