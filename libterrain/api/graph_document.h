// What a terrain_graph is: JSON that can be edited, and the graph last loaded from it.
#pragma once

#include "graph/load.h"
#include "io/baked_file.h"

#include <pthread.h>

struct terrain_graph {
    // These four never change. The options point into the next two.
    terrain_graph_options options;
    terrain_limits limits;
    arena memory;
    // NULL for none.
    baked_file *baked;

    pthread_mutex_t lock;
    // Shared with the graphs loaded from it, so an edit copies what it changes.
    json_t *source;
    graph_arrays arrays;
    // NULL after an edit.
    const graph *current;
};

// Readers lock too, so these take a const document.
terrain_graph *document_lock(const terrain_graph *document);
void document_unlock(const terrain_graph *document);
