// A caller's samples, shared by a document and the graphs loaded from it.
#pragma once

#include "ops/node.h"

#include <stdatomic.h>

typedef struct {
    atomic_int references;
    char *name;
    node_array view;
    float samples[];
} graph_array;

typedef LIST_OF(graph_array *) graph_arrays;

// NULL if there is no memory.
graph_array *graph_array_copy(const char *name, const float *samples, int64_t columns, int64_t rows,
                              size_t row_bytes);
graph_array *graph_array_retain(graph_array *self);

// NULL if there is none of that name.
graph_array *graph_arrays_find(const graph_arrays *list, const char *name);
void graph_arrays_remove(graph_arrays *list, const graph_array *array);
void graph_arrays_free(graph_arrays *list);
void graph_array_release(graph_array *self);
