// What the steps of loading share. Loading expands subgraphs into scopes (scope.c), reads each
// node's settings (settings.c), sorts the nodes (order.c) and runs their `load` (prepare.c). A step
// goes on after a problem, so that all are reported at once, and keeps quiet about consequences.
// Each file calls only those that are listed before it.
#pragma once

#include "base/name_table.h"
#include "graph/load.h"
#include "graph/names.h"

// A place in a JSON text: a member or element of `parent`, or with no parent the text itself.
typedef struct spot {
    const struct spot *parent;
    // For a whole text, its name. NULL for an element.
    const char *key;
    size_t index;
    // For a text that the user cannot open, the place that answers for it.
    const struct spot *blamed;
    // Messages must quote nothing of this text.
    bool secret;
} spot;

#define MEMBER(of, name) (&(spot){.parent = (of), .key = (name)})
#define ELEMENT(of, at) (&(spot){.parent = (of), .index = (at)})

// The graph or a subgraph, as written.
typedef struct definition {
    const json_t *json;
    const spot *at;
    const char *folder;
    // Whose subgraphs it can also use.
    struct definition *outer;
    // Its own subgraphs that have been used, by name.
    name_table known;
    bool usable;
} definition;

typedef struct scope scope;

// A value with its parameters, formulas and escapes resolved. `json` is NULL after a problem.
typedef struct {
    const json_t *json;
    bool is_link;
    // Where it was written, which gives meaning to links and to file names.
    scope *scope;
    const char *folder;
    const spot *at;
    // The parameter that it last came through, or NULL.
    const char *parameter;
} term;

typedef struct {
    bool resolving;
    term value;
} param;

// What stands in for a frozen node: a node for each port, the first first.
typedef struct {
    const json_t *index;
    const struct item *ports;
    size_t count;
} frozen_item;

// A node as written: an operator, an instance of a subgraph, frozen, or none after a problem.
typedef struct item {
    node node;
    scope *inner;
    frozen_item frozen;
    scope *scope;
    const json_t *json;
    const spot *at;
    enum { ITEM_UNSORTED, ITEM_OPEN, ITEM_SORTED } state;
    bool broken, loaded;
} item;

// One use of a definition.
struct scope {
    definition *definition;
    // NULL for the graph itself.
    const item *instance;
    uint32_t seed;
    size_t depth;
    name_table params, items;
};

// What "@node.port" selects.
typedef struct {
    const char *node_name, *port_name;
    bool is_first;
    node_link link;
} named_port;

typedef struct {
    graph graph;
    atomic_int references;
    arena memory;
    // JSON that nodes point into.
    json_t *kept;
    // Every operator: as written, and then sorted.
    LIST_OF(item *) items;
    LIST_OF(named_port) ports;
    graph_arrays arrays;
    // The path of each file that it reads, under the name that may be shown for it.
    name_table files;
    // Patterns, and names of sidecars that are absent: a new file there would change the graph.
    name_table sought;
    // The projects that names lead into, by path; NULL for one that would not open.
    name_table projects;
    const json_t *source;
    // The definitions of the graph's own subgraphs, by name.
    json_t *subgraphs;
} graph_storage;

typedef struct {
    graph_storage *result;
    const terrain_graph_options *options;
    const graph_arrays *arrays;
    bool as_first_baked;
    terrain_error *error;
    // A limit was passed, or memory ran out.
    bool stopped;
    arena scratch;
    // Messages already given, and definitions by file or built-in name.
    name_table reported, definitions;
    LIST_OF(scope *) scopes;
    uint64_t written_nodes, expanded_nodes, values_read;
    size_t problems, param_depth;
    // As in node_loader.
    const world *landmark;
    // The node whose `load` is running.
    const node *preparing;
} loader;

// loader.c. Whatever returns NULL here has reported a lack of memory.

// These return false.
bool problem(loader *self, const spot *at, const char *format, ...) PRINTF_LIKE(3);
bool over_limit(loader *self, const spot *at, const char *format, ...) PRINTF_LIKE(3);
bool out_of_memory(loader *self);
// Reports a lower layer's error as one at this place, and frees it.
bool problem_from(loader *self, const spot *at, terrain_error *cause);
// Says that `value` must be `wanted`, and what it is instead.
bool mismatch(loader *self, const spot *at, term value, const char *wanted, ...) PRINTF_LIKE(4);
// Counts work against a limit, since subgraphs can multiply it.
bool spend(loader *self, const spot *at, uint64_t values);

// Reports the keys that are not `allowed`. False if `json` is not an object; NULL passes.
bool check_object(loader *self, const spot *at, const json_t *json, const char *const *allowed);
bool check_name(loader *self, const spot *at, const char *name);
void check_note(loader *self, const spot *at, const json_t *owner);

// These last as long as the graph. The second and third take over their argument.
void *keep_memory(loader *self, size_t count, size_t item_size);
const char *keep_text(loader *self, char *text);
json_t *keep_json(loader *self, json_t *json);
error_place keep_place(loader *self, const spot *at);

// These last as long as the loader.
void *scratch_memory(loader *self, size_t size);
const spot *scratch_spot(loader *self, const spot *at);
void table_put(loader *self, name_table *table, const char *name, void *entry);

// seed.c

uint32_t seed_combine(uint32_t outer, uint32_t own);

// projects.c

// The first `prefix` letters of a name, which are 0 for most, lead into a project.
typedef struct {
    // NULL if it would not open, which has been reported.
    const struct project *project;
    int prefix;
} project_place;

project_place project_around(loader *self, const char *name);
// Where such a name is unpacked, from malloc().
char *project_path_of(loader *self, project_place place, const char *name);

// files.c

// The path of a file that the graph names. `whole` gets its name with the folder.
const char *file_locate(loader *self, const spot *at, const char *name, const char *folder,
                        const char **whole);
// Reads a name, a pattern or a list of them.
bool files_read(loader *self, const spot *at, term value, node_value *result);
// An input_finder, whose `user` is the loader.
char *file_seek_beside(void *user, const char *name);
bool file_leads_elsewhere(void *user, const char *name, const char *plain);

// definition.c

// `file` says whether it may have what only a whole file has.
void definition_check(loader *self, definition *checked, bool file);
// The subgraph that `name` means in `from`, or NULL. Built-in operators are not looked at.
definition *definition_find(loader *self, definition *from, const char *name);
definition *definition_of_landform(loader *self, const char *name, const spot *user);

// value.c

// Checks a term that is not a link against a setting, and stores it.
bool value_read(loader *self, const spot *at, const op_setting *setting, term value,
                node_value *result);

// declaration.c

bool is_key_of_every_node(const char *name);
const json_t *declarations_of(const scope *where);
// The type that a parameter states, or that its default suggests, or -1.
int param_type(const json_t *declaration);
const json_t *param_default(const json_t *declaration);
bool declaration_check(loader *self, const spot *at, const json_t *declaration);
// `at` is where it is declared, and `given_at` where it was given this value.
bool declaration_admits(loader *self, const spot *at, const json_t *declaration,
                        const spot *given_at, term value);

// term.c

// `salt` tells apart the random numbers of different settings.
term term_resolve(loader *self, scope *where, const spot *at, const json_t *json, uint32_t salt);
// The numbers that a formula's text reads as "$name", as an object.
const json_t *term_parameters(loader *self, scope *where, const spot *at, const char *formula);
// Its `json` is NULL after a problem.
term param_read(loader *self, scope *where, const spot *at, const char *name);

// member.c

// Resolves and reads a member that is not a node's setting. False if it is absent or wrong.
bool member_read(loader *self, scope *where, const spot *at, const json_t *owner,
                 const op_setting *setting, node_value *result);
// The seed that `owner` states, or 0.
uint32_t seed_read(loader *self, scope *where, const spot *at, const json_t *owner);
// Warns if the node states another revision.
void revision_check(loader *self, const item *reader, const char *name, int revision);

// params.c

void params_bind(loader *self, scope *where);

// bypass.c

bool bypass_is_set(loader *self, const item *source);
// The link that stands in for a bypassed node's first port. Its `json` is NULL after a problem.
term bypass_term(loader *self, const item *source);

// frozen.c

// `used` is the subgraph that the node's "op" names, or NULL.
bool frozen_is_set(const item *made, const definition *used);
void frozen_expand(loader *self, item *owner);
const char *frozen_port_name(const item *owner, size_t index);
// A NULL `port` is the first.
bool frozen_link(loader *self, const spot *at, const item *owner, const char *port,
                 node_link *link);
// Warns of those that were frozen in a world that does not serve this one.
void frozen_check_worlds(loader *self);

// link.c

bool link_resolve(loader *self, const spot *at, term value, node_link *link);
// The name of the output that "@instance" means, or NULL.
const char *first_output(const json_t *outputs);
// Of an output's link, which is the output itself or its "from".
term output_term(loader *self, scope *where, const char *name);

// The steps, in order.
scope *scope_of_graph(loader *self, definition *root, uint32_t seed);
void settings_read(loader *self, item *reader);
void outputs_read(loader *self, scope *where);
void ports_list(loader *self, scope *root);
void items_sort(loader *self);
bool world_read(loader *self, scope *root);
void items_imply(loader *self);
// For the node that the world is taken from, `place` is NULL and there may be a `crop`.
void item_prepare(loader *self, item *prepared, const world *place, const struct raster_crop *crop);
void items_prepare(loader *self);

// A node is the first member of its item.
static inline item *item_of(const node *inner)
{
    return (item *)inner;
}

// So is a graph of its storage.
static inline graph_storage *storage_of(const graph *inner)
{
    return (graph_storage *)inner;
}
