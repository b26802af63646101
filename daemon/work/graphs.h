// Loads posted graphs inside the sandbox and the limits. Loading an import reads its whole file, so
// a graph that reads files is shared, and kept a little longer, while those files stay as they are.
#pragma once

#include "core/limits.h"
#include "store/sandbox.h"

typedef struct graphs graphs;

// Shared between threads: change nothing in it.
typedef struct {
    terrain_graph *graph;
    terrain_world world;
    json_t *summary, *warnings;
    // Of the text.
    digest hash;
} loaded_graph;

// All four must outlive the result.
graphs *graphs_new(const sandbox *files, const limits *allowed, budget *memory,
                   const atomic_bool *stopping);
// Every graph must have been released.
void graphs_free(graphs *self);

// Applies the query's "seed", "resolution", "preset" and "set.NAME".
const loaded_graph *graphs_load(graphs *self, const buffer *text, json_t *query, json_t **problem);
void graphs_release(graphs *self, const loaded_graph *graph);

// Frees those that nobody has used for `seconds`.
void graphs_drop_idle(graphs *self, double seconds);
