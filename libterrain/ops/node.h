// An operator with its settings, after parameters, formulas and subgraphs have been resolved.
// Nodes do not change once loaded.
#pragma once

#include "base/error.h"
#include "base/hash.h"
#include "ops/op.h"

#include <terrain/graph.h>

#include <jansson.h>

typedef struct {
    const node *node;
    int port;
} node_link;

// Samples that a caller gave in place of a file: packed rows, from the north.
typedef struct {
    const float *samples;
    int64_t columns, rows;
    hash key;
} node_array;

typedef struct {
    // The graph states it.
    bool given;
    // `link.node` is NULL unless the setting is linked.
    node_link link;
    // The graph names the first port, and the operator chose another for this setting.
    bool is_rerouted;
    // A number, an integer, 0 or 1, a choice's index, a pair, or sRGB and alpha from 0 to 1.
    double numbers[4];
    // A curve's rows of (x, y), or a gradient's of (x, r, g, b, a).
    const double *rows;
    size_t row_count;
    // A formula, or a file's name as the graph wrote it.
    const char *text;
    // The files that it names, with patterns expanded (io/inputs.h).
    const struct input_name *files;
    size_t file_count;
    // Set instead of `files` for "array:NAME". It outlives the node, and is part of its key.
    const node_array *array;
    // Points, with parameters and formulas already replaced by numbers; or an object of the
    // parameters that a formula reads.
    const json_t *json;
} node_value;

// A raster's own grid, for "world": {"from": ...}.
typedef struct {
    window window;
    // Its place on Earth (io/georeference.h), or NULL.
    const struct georeference *georeference;
    // Nothing said where it lies, so other rasters and shapes may be placed beside it.
    bool is_landmark;
    // The cells that it was surveyed on, or like them if `window` is a reprojection.
    lattice surveyed;
} node_grid;

// Where a node's solution is stored, if it is read instead of solved.
typedef struct {
    const struct baked_file *file;
    const json_t *parts;
    // What it was solved on, which a later revision might choose otherwise.
    window window;
    // The world's when it was baked, on which the parts' own windows and shapes are measured.
    lattice world_lattice;
    // Its input may no longer be what it was solved from.
    bool has_other_input;
} node_baked;

struct node {
    const op *op;
    // For people: "island/peaks" inside a subgraph. It never affects a result.
    const char *name;
    // Of the node as written, for errors.
    error_place place;
    // Its place in the graph's list, in which inputs come before their readers.
    size_t index;
    // One for each of the operator's settings.
    const node_value *values;
    // Of the graph, the subgraph instances around it and its own setting.
    uint32_t seed;
    // The loader added it: see `implied` in op.h.
    bool is_implied;
    // Of all that decides its samples at a position: operator, revision, values, inputs' keys, the
    // seed if it has that setting, and the world if it is a world operator. `load` adds whatever
    // else it depends on, such as a file's contents.
    hash key;
    // These five are for `load` to set. `heeds` has the flags of surroundings.h.
    unsigned heeds;
    void *data;
    const node_grid *grid;
    // All that it reads, if it keeps them open.
    const struct input_set *files;
    // Of what the files beside those it names can change in its result, on the same grid.
    hash sidecars;
    node_baked baked;
};

struct world {
    // The samples of a plain build, from column 0 and row 0.
    window window;
    // Its edges. With cell layout they lie half a step outside the outermost samples.
    bounds bounds;
    bool vertex_layout;
    bool endless;
    // Along x and y: opposite edges meet.
    bool wraps[2];
    // NULL if the world is flat: see globe.h.
    const struct planet *planet;
    bool has_anchor;
    double longitude, latitude;
    // Of the import that it was taken from, or NULL; the import's own grid is `source`.
    const struct georeference *georeference;
    window source;
    // If lengths on the ground depart from the world's metres somewhere: see earth.h.
    const struct earth_stretch *stretch;
};

struct node_loader {
    // NULL while loading the node that the world is taken from.
    const world *world;
    // With defaults filled in.
    const terrain_limits *limits;
    const terrain_observer *observer;
    // Errors must show no path and quote no file's content.
    bool confidential;
    // As in terrain_graph_options.
    bool (*reserve_memory)(void *user, uint64_t bytes);
    void *user;
    // Finds the files beside those that a setting names.
    const struct input_finder *finder;
    // For the node that the world is taken from, or NULL.
    const struct raster_crop *crop;
    // As if the world were taken from its first landmark, or NULL.
    const world *landmark;
};

// The setting must exist.
const node_value *node_value_of(const node *self, const char *setting);
double node_number(const node *self, const char *setting);

// The latest of the nodes that a setting depends on for which `matches` holds, or NULL. False if
// there is no memory.
bool node_find_upstream(const node *self, const char *setting,
                        bool (*matches)(const node *each, const void *user), const void *user,
                        const node **found, terrain_error **error);

// Adds a problem that points at one of the node's settings, or with NULL at the node.
bool node_fail(const node *self, const char *setting, terrain_error **error, terrain_status status,
               const char *format, ...) PRINTF_LIKE(5);
