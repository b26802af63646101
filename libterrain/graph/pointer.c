#include "graph/pointer.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 64 };

typedef struct {
    const char *pointer;
    // The steps point into this.
    char *text;
    const char *steps[MOST_STEPS];
    size_t count;
    terrain_error **error;
} route;

static bool refuse(const route *path, const char *cause)
{
    return fail_at(path->error, TERRAIN_BAD_INPUT, (error_place){.pointer = path->pointer}, "%s",
                   cause);
}

static bool route_parse(route *path)
{
    if (!path->pointer || (*path->pointer && *path->pointer != '/')) {
        return refuse(path, "a JSON Pointer starts with \"/\", or is empty for the whole graph");
    }
    char *to = path->text = strdup(path->pointer);
    if (!to) {
        return fail_no_memory(path->error);
    }
    for (const char *from = path->pointer; *from; from++, to++) {
        *to = *from == '/' ? '\0' : *from;
        if (*from == '/' && path->count == MOST_STEPS) {
            return refuse(path, "the pointer has too many steps");
        }
        if (*from == '/') {
            path->steps[path->count++] = to + 1;
        } else if (*from == '~' && (from[1] == '0' || from[1] == '1')) {
            *to = *++from == '0' ? '~' : '/';
        }
    }
    *to = '\0';
    return true;
}

// SIZE_MAX if the step is no index.
static size_t index_in(const json_t *array, const char *step)
{
    if (strcmp(step, "-") == 0) {
        return json_array_size(array);
    }
    return *step && !step[strspn(step, "0123456789")] ? strtoull(step, NULL, 10) : SIZE_MAX;
}

static json_t *child_of(const json_t *parent, const char *step)
{
    return json_is_array(parent) ? json_array_get(parent, index_in(parent, step))
                                 : json_object_get(parent, step);
}

json_t *pointer_get(json_t *root, const char *pointer, terrain_error **error)
{
    route path = {pointer, .error = error};
    bool valid = route_parse(&path);
    for (size_t i = 0; valid && i < path.count; i++) {
        valid = (root = child_of(root, path.steps[i])) || refuse(&path, "there is nothing here");
    }
    free(path.text);
    return valid ? root : NULL;
}

// Takes over `child`.
static bool child_set(const route *path, json_t *parent, const char *step, json_t *child)
{
    size_t index = index_in(parent, step);
    errno = 0;
    int failed = !json_is_array(parent)            ? json_object_set_new(parent, step, child)
                 : index < json_array_size(parent) ? json_array_set_new(parent, index, child)
                                                   : json_array_insert_new(parent, index, child);
    if (failed && errno == ENOMEM) {
        return fail_no_memory(path->error);
    }
    return !failed || refuse(path, json_is_array(parent) ? "the list has no such place"
                                                         : "the name is not UTF-8 text");
}

static bool child_remove(const route *path, json_t *parent, const char *step)
{
    int failed = json_is_array(parent) ? json_array_remove(parent, index_in(parent, step))
                                       : json_object_del(parent, step);
    return !failed || refuse(path, "there is nothing here");
}

// A new reference to `parent`, or to a copy of it, with the change made below it.
static json_t *changed(const route *path, size_t depth, json_t *parent, json_t *value)
{
    if (depth == path->count) {
        return json_incref(value);
    }
    if (parent && !json_is_object(parent) && !json_is_array(parent)) {
        refuse(path, "the pointer leads through a value that is neither an object nor a list");
        return NULL;
    }
    bool shared = parent && __atomic_load_n(&parent->refcount, __ATOMIC_ACQUIRE) > 1;
    json_t *own = !parent ? json_object() : shared ? json_copy(parent) : json_incref(parent);
    const char *step = path->steps[depth];
    bool done = own || fail_no_memory(path->error);
    if (done && !value && depth + 1 == path->count) {
        done = child_remove(path, own, step);
    } else if (done) {
        json_t *child = changed(path, depth + 1, child_of(own, step), value);
        done = child && child_set(path, own, step, child);
    }
    if (!done) {
        json_decref(own);
    }
    return done ? own : NULL;
}

bool pointer_set(json_t **root, const char *pointer, json_t *value, terrain_error **error)
{
    route path = {pointer, .error = error};
    bool valid = route_parse(&path) && (path.count > 0 || json_is_object(value) ||
                                        refuse(&path, "the whole graph must be an object"));
    json_t *result = valid ? changed(&path, 0, *root, value) : NULL;
    free(path.text);
    if (result) {
        json_decref(*root);
        *root = result;
    }
    return result != NULL;
}
