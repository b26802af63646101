#include "stream/chunk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Of a level's reach. The farthest part of a square that is about to divide lies within 0.854.
static const double MORPH_START = 0.86;

typedef struct {
    float height, normal[3];
} ground;

size_t chunk_bytes(const stream_layout *layout)
{
    return sizeof(chunk_mesh) + layout->output_floats * CHUNK_VERTICES * sizeof(float);
}

void facet_normal(facet plane, double spacing, float normal[3])
{
    double scale =
        1 / sqrt(plane.east * plane.east + plane.south * plane.south + spacing * spacing);
    normal[0] = (float)(-plane.east * scale);
    normal[1] = (float)(plane.south * scale);
    normal[2] = (float)(spacing * scale);
}

// Beside a void, the side that has data counts alone.
static double rise_across(const float *at, int stride)
{
    double before = (double)*at - at[-stride], after = (double)at[stride] - *at;
    return isnan(before) ? isnan(after) ? 0 : after : isnan(after) ? before : (before + after) / 2;
}

static ground ground_at(const float *at, double spacing)
{
    ground found = {*at};
    facet_normal((facet){0, rise_across(at, 1), rise_across(at, PATCH_SIDE)}, spacing,
                 found.normal);
    return found;
}

static ground halfway(ground a, ground b)
{
    ground middle = {(a.height + b.height) / 2};
    for (int axis = 0; axis < 3; axis++) {
        middle.normal[axis] = (a.normal[axis] + b.normal[axis]) / 2;
    }
    return middle;
}

enum { COARSE_SIDE = CHUNK_CELLS / 2 + 1 };
typedef ground coarse_grid[COARSE_SIDE][COARSE_SIDE];

static void read_coarse(coarse_grid grid, chunk_order order, double spacing)
{
    int quarter = quarter_of(order.place);
    const float *start = order.coarse->heights + patch_quarter_start(quarter_of(order.own->place)) +
                         (quarter / 2 * PATCH_SIDE + quarter % 2) * (CHUNK_CELLS / 2);
    for (int row = 0; row < COARSE_SIDE; row++) {
        for (int column = 0; column < COARSE_SIDE; column++) {
            grid[row][column] = ground_at(start + row * PATCH_SIDE + column, 2 * spacing);
        }
    }
}

// Every vertex is on a coarse one, or halfway along an edge or a diagonal.
static ground coarse_at(coarse_grid grid, int column, int row)
{
    int west = column / 2, east = (column + 1) / 2, north = row / 2, south = (row + 1) / 2;
    return diagonal_runs_south_east(west, north) ? halfway(grid[north][west], grid[south][east])
                                                 : halfway(grid[north][east], grid[south][west]);
}

// The neighbours that share a vertex.
static uint16_t sharers_of(int column, int row)
{
    int east = (column == CHUNK_CELLS) - (column == 0), south = (row == CHUNK_CELLS) - (row == 0);
    return neighbour_bit(east, 0) | neighbour_bit(0, south) | neighbour_bit(east, south);
}

static void store_vertex(chunk_mesh *self, int column, int row, ground own, ground coarse)
{
    terrain_chunk *shown = &self->shown;
    terrain_vertex *vertex = &self->vertices[row * CHUNK_SIDE + column];
    self->heights[row * CHUNK_SIDE + column] = own.height;
    // No triangle uses a void, but a physics engine may still read it.
    bool is_void = isnan(own.height);
    *vertex = (terrain_vertex){{(float)(column * shown->spacing), (float)(-row * shown->spacing),
                                is_void ? 0 : own.height},
                               .coarse_height = is_void ? 0 : coarse.height};
    memcpy(vertex->normal, own.normal, sizeof own.normal);
    memcpy(vertex->coarse_normal, coarse.normal, sizeof coarse.normal);
    if (!is_void) {
        shown->lowest = fminf(shown->lowest, fminf(own.height, coarse.height));
        shown->highest = fmaxf(shown->highest, fmaxf(own.height, coarse.height));
    }
}

// A vertex that is shared with another level does not morph, so no morph can open a crack.
static void make_vertices(chunk_mesh *self, chunk_order order)
{
    coarse_grid grid;
    if (order.coarse) {
        read_coarse(grid, order, self->shown.spacing);
    }
    const float *start = order.own->heights + patch_quarter_start(quarter_of(order.place));
    for (int row = 0; row < CHUNK_SIDE; row++) {
        for (int column = 0; column < CHUNK_SIDE; column++) {
            ground own = ground_at(start + row * PATCH_SIDE + column, self->shown.spacing);
            ground coarse = order.coarse ? coarse_at(grid, column, row) : own;
            uint16_t sharers = sharers_of(column, row);
            own = order.around.coarser & sharers ? coarse : own;
            bool stays = order.around.finer & sharers || isnan(coarse.height);
            store_vertex(self, column, row, own, stays ? own : coarse);
        }
    }
}

// A vertex that the coarser neighbour lacks is replaced by the one before it along the edge.
static uint16_t stitched_index(const chunk_mesh *self, int column, int row)
{
    bool is_stitched = self->around.coarser & sharers_of(column, row);
    return (uint16_t)(is_stitched ? (row & ~1) * CHUNK_SIDE + (column & ~1)
                                  : row * CHUNK_SIDE + column);
}

static void add_triangle(triangle_list *list, const float *heights, uint16_t a, uint16_t b,
                         uint16_t c)
{
    if (a != b && b != c && c != a && !isnan(heights[a] + heights[b] + heights[c])) {
        memcpy(list->indices + list->count, (uint16_t[]){a, b, c}, 3 * sizeof a);
        list->count += 3;
    }
}

static void list_triangles(const chunk_mesh *self, triangle_list *list)
{
    for (int row = 0; row < CHUNK_CELLS; row++) {
        for (int column = 0; column < CHUNK_CELLS; column++) {
            uint16_t north_west = stitched_index(self, column, row),
                     north_east = stitched_index(self, column + 1, row);
            uint16_t south_west = stitched_index(self, column, row + 1),
                     south_east = stitched_index(self, column + 1, row + 1);
            bool runs_south_east = diagonal_runs_south_east(column, row);
            add_triangle(list, self->heights, north_west, south_west,
                         runs_south_east ? south_east : north_east);
            add_triangle(list, self->heights, runs_south_east ? north_west : south_west, south_east,
                         north_east);
        }
    }
}

static triangle_list *shared_list(const chunk_mesh *self, shared_triangles *shared)
{
    const uint16_t edges[] = {neighbour_bit(0, -1), neighbour_bit(-1, 0), neighbour_bit(1, 0),
                              neighbour_bit(0, 1)};
    size_t choice = 0;
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        choice = 2 * choice + ((self->around.coarser & edges[i]) != 0);
    }
    return &shared->by_edges[choice];
}

static bool make_triangles(chunk_mesh *self, shared_triangles *shared)
{
    bool has_void = false;
    for (int i = 0; i < CHUNK_VERTICES; i++) {
        has_void |= !isfinite(self->heights[i]);
    }
    self->own_triangles = has_void ? calloc(1, sizeof *self->own_triangles) : NULL;
    triangle_list *list = has_void ? self->own_triangles : shared_list(self, shared);
    if (!list) {
        return false;
    }
    if (!list->count) {
        list_triangles(self, list);
    }
    self->shown.indices = list->indices;
    self->shown.index_count = list->count;
    return true;
}

static void copy_outputs(chunk_mesh *self, const stream_layout *layout, chunk_order order)
{
    const float *from = patch_outputs(order.own);
    float *to = self->output_values;
    for (size_t i = 0; i < layout->output_count; i++) {
        int channels = layout->channels[i];
        self->outputs[i] = to;
        for (int row = 0; row < CHUNK_SIDE; row++, to += channels * CHUNK_SIDE) {
            int start = patch_quarter_start(quarter_of(order.place)) + row * PATCH_SIDE;
            memcpy(to, from + channels * start, (size_t)channels * CHUNK_SIDE * sizeof *to);
        }
        from += channels * PATCH_SAMPLES;
    }
}

// A chunk has its north and west edges and not the others, so an object is in exactly one.
static bool place_objects(chunk_mesh *self, const patch *own)
{
    const terrain_chunk *shown = &self->shown;
    LIST_OF(terrain_object) placed = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < own->objects.count; i++) {
        const patch_object *each = &own->objects.items[i];
        double east = each->vertex.x / shown->spacing - (double)(self->place.column * CHUNK_CELLS);
        double south = -each->vertex.y / shown->spacing - (double)(self->place.row * CHUNK_CELLS);
        bool is_here = !each->is_cleared && east >= 0 && east < CHUNK_CELLS && south >= 0 &&
                       south < CHUNK_CELLS;
        double height = is_here ? facet_at(self->heights, east, south).height : NAN;
        shape_pose pose = each->pose;
        ok = isnan(height) ||
             LIST_PUSH(&placed, (terrain_object){each->vertex.id,
                                                 {(float)(east * shown->spacing),
                                                  (float)(-south * shown->spacing), (float)height},
                                                 {pose.normal[0], pose.normal[1], pose.normal[2]},
                                                 pose.scale,
                                                 pose.rotation,
                                                 pose.variant});
    }
    self->shown.objects = self->objects = placed.items;
    self->shown.object_count = placed.count;
    return ok;
}

// The coarser level's normals look two of this level's cells past the edge.
static bool is_touched_from(const chunk_mesh *self, const stream_layout *layout,
                            const edit_log *log, size_t first)
{
    for (size_t i = first; i < log->list.count; i++) {
        edit change = log->list.items[i];
        if (square_distance_round(layout, self->place, change.middle) <=
            edit_reach(change) + 2 * self->shown.spacing) {
            return true;
        }
    }
    return false;
}

bool chunk_is_current(chunk_mesh *self, const stream_layout *layout, const edit_log *log)
{
    bool is_same_log = self->edition == log->edition;
    if ((!is_same_log && self->was_edited) ||
        is_touched_from(self, layout, log, is_same_log ? self->edits_seen : 0)) {
        return false;
    }
    self->edition = log->edition;
    self->edits_seen = log->list.count;
    return true;
}

static terrain_chunk outline(chunk_mesh *self, const stream_layout *layout, chunk_order order)
{
    spot corner = square_corner(layout, order.place);
    // Squares divide up to twice the slack early, as the viewer sees it.
    double reach = layout_reach(layout, order.place.level);
    return (terrain_chunk){order.id,
                           order.place.level,
                           CHUNK_SIDE,
                           corner.x,
                           corner.y,
                           layout_spacing(layout, order.place.level),
                           .lowest = NAN,
                           .highest = NAN,
                           .morph_start = (float)(MORPH_START * reach + 2 * layout_slack(layout)),
                           .morph_end = (float)reach,
                           .heights = self->heights,
                           .vertices = self->vertices,
                           .outputs = self->outputs};
}

chunk_mesh *chunk_create(const stream_layout *layout, chunk_order order, const edit_log *log)
{
    chunk_mesh *self = malloc(chunk_bytes(layout));
    if (!self) {
        return NULL;
    }
    self->shown = outline(self, layout, order);
    self->place = order.place;
    self->around = order.around;
    self->references = 1;
    self->objects = NULL;
    self->was_edited = is_touched_from(self, layout, log, 0);
    self->edition = log->edition;
    self->edits_seen = log->list.count;
    make_vertices(self, order);
    copy_outputs(self, layout, order);
    if (!make_triangles(self, order.triangles) || !place_objects(self, order.own)) {
        chunk_release(self);
        return NULL;
    }
    return self;
}

void chunk_release(chunk_mesh *self)
{
    if (self && --self->references == 0) {
        free(self->objects);
        free(self->own_triangles);
        free(self);
    }
}
