// Operators that treat the world's edges.
#include "ops/launch.h"

enum { STAGE_WRAPPED = 1, COPIES = 4 };

static bool depend_on_world(node *self, const node_loader *loader, terrain_error **error)
{
    if (!loader->world || loader->world->endless) {
        return node_fail(self, NULL, error, TERRAIN_BAD_INPUT,
                         "%s needs the world's edges, and an endless world has none",
                         self->op->name);
    }
    self->key = HASH_ADD(self->key, loader->world->bounds);
    return true;
}

static op_argument world_edges(const op_call *call)
{
    bounds edges = call->world->bounds;
    return arg_long4(edges.west, edges.south, edges.east, edges.north);
}

static const op_setting falloff_settings[] = {
    OP_INPUT("Heights to lower."),
    {"level", OP_FIELD, "m", .initial = -50, .help = "The height at the edge and beyond."},
    {"distance", OP_FIELD, "m", 0, 1e9, 1200, .help = "How far in from the edge it begins."},
    {"shape", OP_CHOICE, OP_CHOICES("round", "square"), .help = "The outline that is kept."},
};

static void falloff_run(op_call *call)
{
    OP_LAUNCH(call, "space/edges", "falloff", weighing(each_vector(call->domain.window), 3),
              arg_positions(call), arg_field(op_output(call, "output")), arg_setting(call, "input"),
              arg_setting(call, "level"), arg_setting(call, "distance"), arg_setting(call, "shape"),
              world_edges(call));
}

const op op_falloff = {
    .name = "falloff",
    .summary = "Lowers the world's edges to a level, as for an island.",
    .revision = 1,
    OP_SETTINGS(falloff_settings),
    .load = depend_on_world,
    .run = falloff_run,
};

static const op_setting tileable_settings[] = {
    OP_INPUT("The field to wrap."),
    {"blend", OP_NUMBER, NULL, 0.01, 1, 0.3,
     .help =
         "The share of the world, along its east and north edges, that fades into the other side."},
};

// Copy 0 is the input within the world; the others lie one world further west, south, or both.
static void tileable_run(op_call *call)
{
    op_grid grid = weighing(each_vector(call->domain.window), 20);
    if (call->stage) {
        OP_LAUNCH(call, "space/edges", "wrapped_positions", grid, arg_positions(call),
                  arg_field(op_positions_output(call)), world_edges(call),
                  arg_setting(call, "blend"), arg_int(call->stage - STAGE_WRAPPED));
        return;
    }
    bounds edges = call->world->bounds;
    double extent =
        coordinate_to_metres(greater(edges.east - edges.west, edges.north - edges.south));
    bounds reach = bounds_grow(edges, extent * op_number(call, "blend") * (1 + 1e-5));
    op_argument copies[COPIES];
    for (int i = 0; i < COPIES; i++) {
        copies[i] =
            arg_field(op_input_at(call, "input", op_displaced(call, STAGE_WRAPPED + i, reach)));
    }
    OP_LAUNCH(call, "space/edges", "blend_copies", grid, arg_positions(call),
              arg_field(op_output(call, "output")), copies[0], copies[1], copies[2], copies[3],
              world_edges(call), arg_setting(call, "blend"));
}

const op op_tileable = {
    .name = "tileable",
    .summary = "Makes any field wrap over the world.",
    .revision = 1,
    OP_SETTINGS(tileable_settings),
    .load = depend_on_world,
    .run = tileable_run,
};
