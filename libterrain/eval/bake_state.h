// What writing, matching and restoring baked data share.
#pragma once

#include "eval/bake.h"
#include "ops/solution.h"

// bake_recipe.c

// What a graph says about a node and all that feeds it. Unlike a node's key it leaves out what the
// library adds, such as revisions and defaults, so it is the same in every release.
typedef struct {
    // The node is, or feeds, a world operator that an output needs. Otherwise `value` is unset.
    bool counts;
    hash value;
} recipe;

// One for each node, from malloc().
recipe *recipes_of(const graph *source, terrain_error **error);

// bake_parts.c

typedef enum { PART_FIELD, PART_SHAPES, PART_BUFFER } part_type;

// One member of a solution. A `slot` of SOLUTION_SLOTS stands for its `original`.
typedef struct {
    part_type type;
    int slot;
    int64_t offset, bytes;
    // Of a field.
    window window;
    int planes;
} baked_part;

// Samples that pass through the host at once.
enum { PART_BAND_SAMPLES = 1 << 20 };

json_t *window_to_json(window area);
bool window_from_json(const json_t *json, window *area);
json_t *world_to_json(const world *place);
json_t *part_to_json(const op *kind, baked_part part);
// False if the JSON is unsound. The slot is negative for a port that the operator does not have.
bool part_from_json(const op *kind, const json_t *json, baked_part *part);

// A field's samples are stored a plane at a time, and move in bands of rows.
int64_t part_band_count(baked_part part);
field part_band(baked_part part, field whole, int64_t band);

// False if the node is baked without that port, which a later release added.
bool baked_has_port(node_link link);

// Of all the parts of a node that is baked.
double baked_bytes(const node *baked);

// bake_restore.c

// Takes the place of op_call_solve().
void bake_restore(op_call *call);
