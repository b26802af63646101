// A graph ready to run: validated, with subgraphs expanded. It never changes, and is shared by
// counted references.
#pragma once

#include "ops/node.h"

typedef enum {
    ROLE_NONE,
    ROLE_HEIGHT,
    ROLE_WEIGHT,
    ROLE_NORMAL,
    ROLE_COLOR,
    ROLE_POINTS
} output_role;

typedef struct {
    const char *name;
    node_link link;
    bool has_range;
    double range[2];
    // NULL if the graph names none.
    const char *format;
    output_role role;
} graph_output;

typedef struct {
    // What messages call it, or NULL.
    const char *name;
    world world;
    // With defaults filled in.
    terrain_limits limits;
    // Inputs come before their readers.
    const node *const *nodes;
    size_t node_count;
    const graph_output *outputs;
    size_t output_count;
} graph;

const graph *graph_retain(const graph *self);
void graph_release(const graph *self);

// An output by name, or "@node" or "@node.port"; NULL selects "height" or the only output. The
// result's strings live as long as the graph and `select` do.
bool graph_select(const graph *self, const char *select, graph_output *output,
                  terrain_error **error);

// One of the ports of the node called `name`, with the port's name; its first is at 0. False past
// the last.
bool graph_port_at(const graph *self, const char *name, size_t index, graph_output *port);

// The world, at the same resolution, if the import that it is taken from had another grid.
world world_on_source(world place, window source);

// Whether the file at `path` is one that the graph reads, by whatever name.
bool graph_names_file(const graph *self, const char *path);
// The same, or the graph's own file, or a project that it was taken from.
bool graph_reads_file(const graph *self, const char *path);

// A new reference to the document's current graph. An edited document may fail to give one.
const graph *graph_of_document(const terrain_graph *document, terrain_error **error);
