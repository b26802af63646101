#include "base/file.h"
#include "graph/loader.h"
#include "io/project.h"

#include <stdlib.h>
#include <string.h>

const graph *graph_retain(const graph *self)
{
    atomic_fetch_add(&storage_of(self)->references, 1);
    return self;
}

void graph_release(const graph *self)
{
    graph_storage *storage = storage_of(self);
    if (!storage || atomic_fetch_sub(&storage->references, 1) != 1) {
        return;
    }
    for (size_t i = 0; i < storage->items.count; i++) {
        const node *loaded = &storage->items.items[i]->node;
        if (loaded->data && loaded->op->unload) {
            loaded->op->unload(loaded->data);
        }
    }
    for (size_t i = 0; i < storage->projects.count; i++) {
        project_close(storage->projects.entries[i].value);
    }
    free(storage->items.items);
    free(storage->ports.items);
    graph_arrays_free(&storage->arrays);
    json_decref(storage->kept);
    arena_free(&storage->memory);
    free(storage);
}

static bool select_port(const graph *self, const char *select, graph_output *output,
                        terrain_error **error)
{
    const graph_storage *storage = storage_of(self);
    const char *name = select + 1, *dot = strchrnul(name, '.');
    size_t length = dot - name;
    hint meant = {*dot ? dot + 1 : "output"};
    for (size_t i = 0; i < storage->ports.count; i++) {
        const named_port *port = &storage->ports.items[i];
        if (strncmp(port->node_name, name, length) != 0 || port->node_name[length]) {
            continue;
        }
        if (*dot ? strcmp(port->port_name, dot + 1) == 0 : port->is_first) {
            *output = (graph_output){name, port->link};
            return true;
        }
        hint_consider(&meant, port->port_name);
    }
    error_place place = {self->name};
    if (meant.count > 0) {
        return fail_at(error, TERRAIN_BAD_INPUT, place, "\"%.*s\" has no port \"%s\"%s",
                       (int)length, name, meant.wrong, hint_text(&meant));
    }
    meant = (hint){name};
    hint_consider_keys(&meant, json_object_get(storage->source, "nodes"));
    return fail_at(error, TERRAIN_BAD_INPUT, place, "there is no node \"%.*s\"%s", (int)length,
                   name, hint_text(&meant));
}

bool graph_port_at(const graph *self, const char *name, size_t index, graph_output *port)
{
    const graph_storage *storage = storage_of(self);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < storage->ports.count; i++) {
            const named_port *each = &storage->ports.items[i];
            if (each->is_first == (pass == 0) && strcmp(each->node_name, name) == 0 && !index--) {
                *port = (graph_output){each->port_name, each->link};
                return true;
            }
        }
    }
    return false;
}

bool graph_select(const graph *self, const char *select, graph_output *output,
                  terrain_error **error)
{
    if (select && *select == '@') {
        return select_port(self, select, output, error);
    }
    hint meant = {select ? select : "height"};
    for (size_t i = 0; i < self->output_count; i++) {
        if (strcmp(self->outputs[i].name, meant.wrong) == 0 ||
            (!select && self->output_count == 1)) {
            *output = self->outputs[i];
            return true;
        }
        hint_consider(&meant, self->outputs[i].name);
    }
    if (self->output_count == 0) {
        return fail_at(error, TERRAIN_BAD_INPUT, (error_place){self->name, "/outputs"},
                       "the graph has no outputs; add one, such as \"height\": \"@node\"");
    }
    bool is_node = json_object_get(json_object_get(storage_of(self)->source, "nodes"), meant.wrong);
    return fail_at(error, TERRAIN_BAD_INPUT, (error_place){self->name},
                   "there is no output \"%s\"%s", meant.wrong,
                   is_node ? "; to select the node of that name, put @ before it"
                           : hint_text(&meant));
}

static bool is_same_file(const char *path, file_facts other)
{
    return path && file_is_same(file_facts_of(path), other);
}

bool graph_names_file(const graph *self, const char *path)
{
    file_facts wanted = file_facts_of(path);
    const name_table *files = &storage_of(self)->files;
    bool found = false;
    for (size_t i = 0; wanted.is_regular && !found && i < files->count; i++) {
        found = is_same_file(files->entries[i].value, wanted);
    }
    return found;
}

bool graph_reads_file(const graph *self, const char *path)
{
    file_facts wanted = file_facts_of(path);
    bool found =
        wanted.is_regular && (is_same_file(self->name, wanted) || graph_names_file(self, path));
    const name_table *projects = &storage_of(self)->projects;
    for (size_t i = 0; wanted.is_regular && !found && i < projects->count; i++) {
        found = is_same_file(projects->entries[i].name, wanted);
    }
    return found;
}
