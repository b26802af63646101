// A node with "frozen" gives what a file holds. Its settings are not read, so nothing upstream of
// it is computed.
#include "base/observer.h"
#include "graph/loader.h"
#include "io/frozen_file.h"
#include "io/inputs.h"
#include "ops/frozen/port.h"
#include "ops/stored.h"
#include "ops/surroundings.h"

#include <string.h>

static const op_setting file_setting = {"frozen", OP_FILE};

bool frozen_is_set(const item *made, const definition *used)
{
    // A subgraph may have a parameter of this name.
    return json_object_get(made->json, "frozen") &&
           !(used && json_object_get(json_object_get(used->json, "params"), "frozen"));
}

static const json_t *index_read(loader *self, const spot *at, const node_value *file,
                                int64_t *parts_end)
{
    if (file->file_count != 1 || file->files->members) {
        problem(self, at, "must name one file");
        return NULL;
    }
    terrain_error *cause = NULL, *named = NULL;
    json_t *index = frozen_index_read(file->files->path, parts_end, &cause);
    if (index) {
        return keep_json(self, index);
    }
    fail(&named, terrain_error_status(cause), "%s: %s", file->text, terrain_error_message(cause));
    terrain_error_free(cause);
    problem_from(self, at, named);
    return NULL;
}

static bool port_expand(loader *self, const item *owner, const frozen_port *port,
                        const node_value *file, item *made)
{
    *made = (item){.scope = owner->scope, .json = owner->json, .at = owner->at};
    made->node.name = owner->node.name;
    made->node.place = keep_place(self, owner->at);
    return (frozen_node_make(&made->node, port, file, &self->result->memory) &&
            LIST_PUSH(&self->result->items, made)) ||
           out_of_memory(self);
}

void frozen_expand(loader *self, item *owner)
{
    const spot *at = MEMBER(owner->at, "frozen");
    if (json_is_true(json_object_get(owner->json, "bypass"))) {
        problem(self, at, "a node is frozen or bypassed, not both");
        return;
    }
    node_value file;
    int64_t parts_end = 0;
    const json_t *index =
        member_read(self, owner->scope, owner->at, owner->json, &file_setting, &file)
            ? index_read(self, at, &file, &parts_end)
            : NULL;
    const json_t *entries = json_object_get(index, "ports");
    size_t count = json_array_size(entries);
    enum { VALUES_A_PORT = 100 };
    item *ports = index && spend(self, at, VALUES_A_PORT * count)
                      ? keep_memory(self, count + 1, sizeof *ports)
                      : NULL;
    bool is_sound = count > 0 && window_from_json(json_object_get(index, "world"), &(window){0});
    for (size_t i = 0; ports && is_sound && i < count; i++) {
        frozen_port port;
        is_sound = frozen_port_from_json(json_array_get(entries, i), parts_end, &port);
        if (is_sound && !port_expand(self, owner, &port, &file, &ports[i])) {
            return;
        }
        ports[i].node.heeds = json_object_get(index, "place") ? HEEDS_PLACE : 0;
    }
    if (ports && !is_sound) {
        problem(self, at, "%s: is damaged: its index misdescribes its ports", file.text);
    } else if (ports) {
        owner->frozen = (frozen_item){index, ports, count};
    }
}

const char *frozen_port_name(const item *owner, size_t index)
{
    return op_port_at(owner->frozen.ports[index].node.op, 0)->name;
}

bool frozen_link(loader *self, const spot *at, const item *owner, const char *port, node_link *link)
{
    hint meant = {port};
    for (size_t i = 0; i < owner->frozen.count; i++) {
        if (!port || strcmp(port, frozen_port_name(owner, i)) == 0) {
            *link = (node_link){&owner->frozen.ports[i].node};
            return true;
        }
        hint_consider(&meant, frozen_port_name(owner, i));
    }
    return problem(self, at, "\"%s\" was frozen without a port \"%s\"%s", owner->node.name, port,
                   hint_text(&meant));
}

// By more than a sample, since a preset's layout or a preview moves the outermost ones.
static bool reaches_past(window wanted, window held)
{
    bounds inner = window_bounds(wanted), outer = window_bounds(window_grow(held, 1, 1));
    return inner.west < outer.west || inner.south < outer.south || inner.east > outer.east ||
           inner.north > outer.north;
}

static bool check_closure(loader *self, const item *owner)
{
    const world *place = &self->result->graph.world;
    bool suits = json_equal(json_object_get(owner->frozen.index, "closure"),
                            keep_json(self, frozen_closure_json(place)));
    for (size_t i = 0; suits && i < owner->frozen.count; i++) {
        suits = frozen_node_suits(&owner->frozen.ports[i].node, place);
    }
    return suits || problem(self, MEMBER(owner->at, "frozen"),
                            "it was frozen in a world with another radius, or whose edges met "
                            "otherwise; thaw it, or freeze it again");
}

static bool check_place(loader *self, const item *owner)
{
    const char *then = json_string_value(json_object_get(owner->frozen.index, "place"));
    hash_hex now = hash_to_hex(surroundings_hash(HEEDS_PLACE, &self->result->graph.world));
    return !then || strcmp(then, now.text) == 0 ||
           problem(self, MEMBER(owner->at, "frozen"),
                   "it was frozen in a world that lay elsewhere on the map, by its \"from\", crop "
                   "or anchor; thaw it, or freeze it again");
}

static void check_world(loader *self, const item *owner)
{
    // An engine's resolution is a sample more than a power of two.
    const double clearly_finer = 0.9;
    window then, now = frozen_world_samples(&self->result->graph.world);
    window_from_json(json_object_get(owner->frozen.index, "world"), &then);
    if (reaches_past(now, then)) {
        observer_warn(&self->options->observer,
                      "%s was frozen in a world that covered other ground, and only levels out "
                      "beyond that; freeze it again",
                      owner->node.name);
    } else if (lattice_spacing(now.lattice) < clearly_finer * lattice_spacing(then.lattice)) {
        observer_warn(&self->options->observer,
                      "%s was frozen at %lldx%lld samples, and has no finer detail; freeze it "
                      "again at this resolution",
                      owner->node.name, (long long)then.columns, (long long)then.rows);
    } else if (lattice_spacing(self->result->graph.world.window.lattice) <
               clearly_finer * lattice_spacing(then.lattice)) {
        observer_warn(&self->options->observer,
                      "%s was frozen for the whole planet, with samples %.0f m apart, so this "
                      "region lacks the finer detail that it would give if thawed",
                      owner->node.name, lattice_spacing(then.lattice));
    }
}

void frozen_check_worlds(loader *self)
{
    for (size_t i = 0; i < self->scopes.count; i++) {
        const name_table *items = &self->scopes.items[i]->items;
        for (size_t j = 0; j < items->count; j++) {
            const item *each = items->entries[j].value;
            if (each->frozen.count && check_closure(self, each) && check_place(self, each)) {
                check_world(self, each);
            }
        }
    }
}
