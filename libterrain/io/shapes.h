// Points and paths. A port carries them as flat bytes, so that they can be cached and baked.
#pragma once

#include "base/error.h"
#include "base/memory.h"

// In metres.
typedef struct {
    double x, y;
    // NaN if it has none.
    float height;
    // Of the whole line or dot, edge to edge.
    float width;
    // Tells a point from its neighbours; below 2^53, so that JSON holds it exactly.
    uint64_t id;
} shape_vertex;

// In the id of a vertex that only draws a shape again, at the other end of a global grid. Such
// vertices are never written out.
#define SHAPE_ID_REPEATS (UINT64_C(1) << 63)

// How a model stands on a point.
typedef struct {
    float scale;
    // Degrees clockwise, seen from above.
    float rotation;
    // Of the ground: east, north and up.
    float normal[3];
    // Which of several models, from 0.
    uint32_t variant;
} shape_pose;

typedef enum {
    SHAPE_POINTS,
    SHAPE_LINE,
    // These two are closed, do not repeat their first vertex, and may wind either way.
    SHAPE_RING,
    // Cut out of the ring before it.
    SHAPE_HOLE,
} shape_kind;

// A run of vertices, never empty.
typedef struct {
    uint32_t first, count;
    uint32_t kind;
} shape_part;

// A view, which owns nothing.
typedef struct {
    const shape_vertex *vertices;
    const shape_part *parts;
    size_t vertex_count, part_count;
    // One for each vertex, or NULL.
    const shape_pose *poses;
} shapes;

static inline bool shape_is_closed(shape_part part)
{
    return part.kind == SHAPE_RING || part.kind == SHAPE_HOLE;
}

// Of a port's bytes. It is empty if there are none, or if they are not shapes.
shapes shapes_view(const void *bytes, size_t size);

// Start it at {0}. Lack of memory is remembered, and shapes_pack() then returns NULL.
typedef struct {
    LIST_OF(shape_vertex) vertices;
    LIST_OF(shape_part) parts;
    // None, or one for each vertex.
    LIST_OF(shape_pose) poses;
    shape_kind next_kind;
    bool part_is_open, failed;
} shapes_builder;

// Later vertices form a new part. One that gets none is left out.
void shapes_begin(shapes_builder *builder, shape_kind kind);
void shapes_add(shapes_builder *builder, shape_vertex vertex);
// The pose of the vertex that was added last.
void shapes_add_pose(shapes_builder *builder, shape_pose pose);
// Valid until the builder changes.
shapes shapes_so_far(const shapes_builder *builder);
// These two empty the builder. The bytes come from malloc().
void *shapes_pack(shapes_builder *builder, size_t *size);
void shapes_discard(shapes_builder *builder);
