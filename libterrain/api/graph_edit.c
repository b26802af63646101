#include "api/graph_document.h"
#include "api/scope.h"
#include "base/file.h"
#include "graph/describe.h"
#include "graph/pointer.h"
#include "io/project.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_given(const void *argument, const char *name, terrain_error **error)
{
    return argument || fail(error, TERRAIN_BAD_INPUT, "the %s is NULL", name);
}

static void forget_loaded(terrain_graph *self)
{
    graph_release(self->current);
    self->current = NULL;
}

// Takes over `value`.
static bool edit(terrain_graph *self, const char *pointer, json_t *value, terrain_error **error)
{
    bool done = is_given(self, "graph", error);
    if (done) {
        document_lock(self);
        done = pointer_set(&self->source, pointer, value, error);
        if (done) {
            forget_loaded(self);
        }
        document_unlock(self);
    }
    json_decref(value);
    return done;
}

bool terrain_graph_set(terrain_graph *self, const char *pointer, const char *json,
                       terrain_error **error)
{
    LIBRARY_SCOPE(NULL);
    terrain_error *cause = NULL;
    json_t *value = json ? source_parse(json, strlen(json), NULL, &cause) : NULL;
    return cause ? fail_with(error, cause, (error_place){.pointer = pointer})
                 : edit(self, pointer, value, error);
}

bool terrain_graph_set_number(terrain_graph *self, const char *pointer, double number,
                              terrain_error **error)
{
    LIBRARY_SCOPE(NULL);
    if (!isfinite(number)) {
        return fail_at(error, TERRAIN_BAD_INPUT, (error_place){.pointer = pointer},
                       "a number must be finite");
    }
    json_t *value = number_json(number);
    return value ? edit(self, pointer, value, error) : fail_no_memory(error);
}

static bool array_check(const terrain_graph *self, int64_t columns, int64_t rows, size_t row_stride,
                        terrain_error **error)
{
    if (columns < 1 || rows < 1) {
        return fail(error, TERRAIN_BAD_INPUT, "an array needs at least one column and one row");
    }
    uint64_t most = self->limits.import_cells;
    if ((double)columns * (double)rows > fmin((double)most, (double)SIZE_MAX / 8)) {
        return fail(error, TERRAIN_OVER_LIMIT,
                    "an array of %" PRId64 "x%" PRId64 " is larger than the limit of %" PRIu64
                    " cells (import_cells)",
                    columns, rows, most);
    }
    return row_stride >= columns * sizeof(float) ||
           fail(error, TERRAIN_BAD_INPUT, "rows of %zu bytes cannot hold %" PRId64 " floats",
                row_stride, columns);
}

bool terrain_graph_set_array(terrain_graph *self, const char *name, const float *samples,
                             int64_t columns, int64_t rows, size_t row_stride,
                             terrain_error **error)
{
    LIBRARY_SCOPE(NULL);
    row_stride = row_stride ? row_stride : columns * sizeof *samples;
    if (!is_given(self, "graph", error) || !is_given(name, "array's name", error) ||
        (samples && !array_check(self, columns, rows, row_stride, error))) {
        return false;
    }
    graph_array *array =
        samples ? graph_array_copy(name, samples, columns, rows, row_stride) : NULL;
    document_lock(self);
    const graph_array *older = graph_arrays_find(&self->arrays, name);
    bool done = !samples || (array && LIST_PUSH(&self->arrays, array));
    if (done) {
        graph_arrays_remove(&self->arrays, older);
        forget_loaded(self);
    } else {
        graph_array_release(array);
    }
    document_unlock(self);
    return done || fail_no_memory(error);
}

char *terrain_graph_get(const terrain_graph *self, const char *pointer, terrain_error **error)
{
    LIBRARY_SCOPE(NULL);
    if (!is_given(self, "graph", error)) {
        return NULL;
    }
    const json_t *found = pointer_get(document_lock(self)->source, pointer, error);
    char *text = found ? source_print(found, error) : NULL;
    document_unlock(self);
    return text;
}

// A graph that does not load reads nothing.
static bool spares_inputs(const terrain_graph *self, const char *path, terrain_error **error)
{
    const graph *loaded = file_facts_of(path).is_regular ? graph_of_document(self, NULL) : NULL;
    bool is_input = loaded && graph_names_file(loaded, path);
    graph_release(loaded);
    return !is_input || fail(error, TERRAIN_BAD_INPUT,
                             "%s: is a file that the graph reads, so it will not be replaced; "
                             "choose another path",
                             path);
}

bool terrain_graph_save(const terrain_graph *self, const char *path, terrain_error **error)
{
    LIBRARY_SCOPE(NULL);
    if (!is_given(path, "path", error) || !is_given(self, "graph", error)) {
        return false;
    }
    if (project_is_named(path, strlen(path))) {
        return document_pack(self, path, error);
    }
    char *text = spares_inputs(self, path, error) ? terrain_graph_get(self, "", error) : NULL;
    if (!text) {
        return false;
    }
    size_t length = strlen(text);
    text[length] = '\n';
    bool written = file_write(path, text, length + 1, error);
    free(text);
    return written;
}
