// Brush strokes, as a graph writes them and as kernels read them.
#pragma once

#include "kernels/brushes/lib/layout.h"
#include "ops/node.h"

#include <math.h>

// Ground that a stroke needs to know before it can act.
typedef struct {
    int stroke;
    // It sees the strokes before this one: on a planet, that is its stroke's first copy.
    int before;
    // PATCH_SIDE samples a side, or one sample that is moved to where a level stroke starts.
    window area;
    // The reach of its smoothing, in samples.
    double reach;
    // For a level stroke: its places in `starts`, which are tried in turn until one has ground.
    size_t first_start, end_start;
} brush_patch;

typedef struct {
    double at[2];
} brush_start;

typedef struct {
    LIST_OF(brush_stroke) strokes;
    // Both in the order drawn.
    LIST_OF(brush_segment) segments;
    LIST_OF(brush_patch) patches;
    // In the plane: the points of the strokes that level to the ground.
    LIST_OF(brush_start) starts;
    // The square metres in which each segment is tried, roughly, summed.
    double covered;
    // The strokes that there were before the one that is being drawn.
    int drawn;
    // As they were written.
    uint64_t point_count;
} stroke_list;

// A stroke as written, with its defaults. Lengths are in metres.
typedef struct {
    int tool;
    double radius, amount, strength, hardness;
    // NaN for the ground at its first point that has any.
    double target;
} brush_settings;

static inline bool levels_to_ground(const brush_settings *settings)
{
    return settings->tool == TOOL_LEVEL && isnan(settings->target);
}

typedef struct {
    double x, y, pressure;
    // The pen comes down here, so no segment leads to it.
    bool is_lifted;
} brush_point;

// A stroke as it lies in the plane.
typedef struct {
    const brush_point *points;
    size_t count;
    // The first of its places in the list's `starts`, which end with them.
    size_t first_start;
    // Its `reach` and what follows, as the kernel has them, but from the plane's origin.
    double reach, diameter, middle[2], first[2], north_turns;
} laid_stroke;

enum { MOST_PATCHES = 65536 };

// False if memory runs out, or with MOST_PATCHES in the list.
bool stroke_list_add(stroke_list *list, const brush_settings *settings, const laid_stroke *laid);
// The same for points as a graph writes them, which a closed world needs on each chart they reach.
bool stroke_list_draw(stroke_list *list, const world *place, const brush_settings *settings,
                      const brush_point *points, size_t count);

// Adds the strokes of a JSON list. Problems point at the node's "strokes", or its "file" if that is
// where the list comes from.
bool stroke_list_read(stroke_list *list, const json_t *all, bool is_from_file, const node *owner,
                      const node_loader *loader, terrain_error **error);

// An operator's `load` and `unload`. The node's data is a stroke_list, which other nodes may share.
bool strokes_load(node *self, const node_loader *loader, terrain_error **error);
void strokes_unload(void *list);
