#include "graph/array.h"

#include <stdlib.h>
#include <string.h>

graph_array *graph_array_copy(const char *name, const float *samples, int64_t columns, int64_t rows,
                              size_t row_bytes)
{
    size_t packed = (size_t)columns * sizeof *samples;
    graph_array *self = malloc(sizeof *self + packed * rows);
    char *own_name = strdup(name);
    if (!self || !own_name) {
        free(self);
        free(own_name);
        return NULL;
    }
    for (int64_t row = 0; row < rows; row++) {
        memcpy(self->samples + row * columns, (const char *)samples + row * row_bytes, packed);
    }
    atomic_init(&self->references, 1);
    self->name = own_name;
    hash key = hash_add(HASH_ADD((hash){0}, columns), self->samples, packed * rows);
    self->view = (node_array){self->samples, columns, rows, key};
    return self;
}

graph_array *graph_array_retain(graph_array *self)
{
    atomic_fetch_add(&self->references, 1);
    return self;
}

void graph_array_release(graph_array *self)
{
    if (self && atomic_fetch_sub(&self->references, 1) == 1) {
        free(self->name);
        free(self);
    }
}

graph_array *graph_arrays_find(const graph_arrays *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i]->name, name) == 0) {
            return list->items[i];
        }
    }
    return NULL;
}

void graph_arrays_remove(graph_arrays *list, const graph_array *array)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i] == array) {
            graph_array_release(list->items[i]);
            list->items[i] = list->items[--list->count];
            return;
        }
    }
}

void graph_arrays_free(graph_arrays *list)
{
    for (size_t i = 0; i < list->count; i++) {
        graph_array_release(list->items[i]);
    }
    free(list->items);
}
