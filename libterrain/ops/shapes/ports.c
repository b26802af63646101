#include "ops/shapes/ports.h"

#include "base/maths.h"
#include "ops/surroundings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

shapes op_input_shapes(const op_call *call, const char *setting)
{
    solution_data data = op_input_data(call, setting);
    return shapes_view(data.bytes, data.size);
}

shape_vertex *op_copy_vertices(op_call *call, shapes all)
{
    shape_vertex *copy = calloc(all.vertex_count + 1, sizeof *copy);
    if (!copy) {
        fail_no_memory(op_error(call));
        return NULL;
    }
    for (size_t i = 0; i < all.vertex_count; i++) {
        copy[i] = all.vertices[i];
    }
    return copy;
}

double op_shapes_horizon(const op_call *call, const char *setting)
{
    // Unthinned, no spot is more than about two spacings from a point.
    enum { SPACINGS = 4 };
    const node *source = node_value_of(call->node, setting)->link.node;
    return source && node_is_regional(source, call->world)
               ? SPACINGS * node_number(source, "spacing")
               : INFINITY;
}

void op_keep_shapes(op_call *call, int port, shapes_builder *builder)
{
    size_t size;
    void *bytes = shapes_pack(builder, &size);
    op_keep_data(call, port, bytes, size);
}

bool op_can_divide(op_call *call, const char *setting, shapes paths, double step)
{
    double length = 0;
    for (size_t i = 0; i < paths.part_count; i++) {
        length += paths.parts[i].kind == SHAPE_POINTS
                      ? 0
                      : ground_length(call->world, polyline_of(paths, i));
    }
    return length / step <= MOST_VERTICES ||
           node_fail(call->node, setting, op_error(call), TERRAIN_OVER_LIMIT,
                     "%.0f m of path with a vertex every %g m would pass the limit of %d vertices",
                     length, step, MOST_VERTICES);
}

bool op_has_room(op_call *call, const char *setting, const shapes_builder *result)
{
    return op_is_live(call) &&
           (result->vertices.count <= MOST_VERTICES ||
            node_fail(call->node, setting, op_error(call), TERRAIN_OVER_LIMIT,
                      "the paths would pass the limit of %d vertices", MOST_VERTICES));
}

window shapes_window(const node *self, const world *place)
{
    (void)self;
    return place->window;
}

bool shapes_note_spacing(node *self, const node_loader *loader, terrain_error **error)
{
    (void)loader;
    (void)error;
    self->heeds |= HEEDS_SPACING;
    return true;
}

static float *read_input(op_call *call, const char *setting, window area)
{
    float *samples = malloc((size_t)window_samples(area) * sizeof *samples);
    if (!samples) {
        fail_no_memory(op_error(call));
        return NULL;
    }
    field input = op_input_on(call, setting, area);
    if (!op_read_field(call, input, samples)) {
        free(samples);
        return NULL;
    }
    op_drop(call, input.buffer);
    return samples;
}

float *op_input_on_host(op_call *call, const char *setting)
{
    return read_input(call, setting, call->domain.window);
}

// A vertex, by the lattice's sample to its north-west.
typedef struct {
    int64_t column, row;
    float east, south;
    size_t vertex;
} probe;

// A request of its own costs about as much as this many samples.
enum { BLOCK_BITS = 9, SAMPLES_A_REQUEST = 4096 };

static int64_t cell_of(double metres_from, coordinate origin, coordinate step, float *fraction)
{
    double within = fmin(fmax(metres_from, -FARTHEST_METRES), FARTHEST_METRES);
    coordinate offset = coordinate_from_metres(within) - origin;
    int64_t cell = divide_down(offset, step);
    *fraction = (float)((double)(offset - cell * step) / (double)step);
    return cell;
}

static int compare_blocks(const void *first, const void *second)
{
    const probe *a = first, *b = second;
    int64_t rows = (a->row >> BLOCK_BITS) - (b->row >> BLOCK_BITS);
    int64_t order = rows ? rows : (a->column >> BLOCK_BITS) - (b->column >> BLOCK_BITS);
    return (order > 0) - (order < 0);
}

// As in op_resample(): a void counts only where it is the nearer, so ground reaches its cells'
// edges.
static float between(float a, float b, float fraction)
{
    if (isnan(a) || isnan(b)) {
        return fraction < 0.5f || (fraction == 0.5f && isnan(b)) ? a : b;
    }
    return fraction == 0 ? a : a + (b - a) * fraction;
}

// Upright where there is no data.
static void set_normal(shape_pose *pose, double east_rise, double north_rise)
{
    double length = sqrt(east_rise * east_rise + north_rise * north_rise + 1);
    bool is_known = isfinite(length);
    pose->normal[0] = is_known ? (float)((0 - east_rise) / length) : 0;
    pose->normal[1] = is_known ? (float)((0 - north_rise) / length) : 0;
    pose->normal[2] = is_known ? (float)(1 / length) : 1;
}

static void read_block(op_call *call, const char *setting, lattice grid, const probe *probes,
                       size_t count, float *values, shape_pose *poses)
{
    window area = {grid, probes->column, probes->row, 2, 2};
    for (size_t i = 1; i < count; i++) {
        area = window_union(area, (window){grid, probes[i].column, probes[i].row, 2, 2});
    }
    if (count > 1 && window_samples(area) > SAMPLES_A_REQUEST * (double)count) {
        for (size_t i = 0; i < count; i++) {
            read_block(call, setting, grid, probes + i, 1, values, poses);
        }
        return;
    }
    float *samples = read_input(call, setting, area);
    for (size_t i = 0; samples && i < count; i++) {
        probe at = probes[i];
        const float *north = samples + (at.row - area.row) * area.columns + at.column - area.column;
        const float *south = north + area.columns;
        values[at.vertex] = between(between(north[0], north[1], at.east),
                                    between(south[0], south[1], at.east), at.south);
        if (poses) {
            set_normal(&poses[at.vertex],
                       between(north[1] - north[0], south[1] - south[0], at.south) /
                           lattice_spacing_x(grid),
                       between(north[0] - south[0], north[1] - south[1], at.east) /
                           lattice_spacing_y(grid));
        }
    }
    free(samples);
}

static void read_blocks(op_call *call, const char *setting, lattice grid,
                        const shape_vertex *vertices, size_t count, float *values,
                        shape_pose *poses)
{
    probe *probes = malloc((count + 1) * sizeof *probes);
    if (!probes) {
        fail_no_memory(op_error(call));
        return;
    }
    for (size_t i = 0; i < count; i++) {
        probes[i].column = cell_of(vertices[i].x, grid.x, grid.step_x, &probes[i].east);
        probes[i].row = cell_of(-vertices[i].y, -grid.y, grid.step_y, &probes[i].south);
        probes[i].vertex = i;
    }
    qsort(probes, count, sizeof *probes, compare_blocks);
    for (size_t first = 0, end = 0; first < count && op_is_live(call); first = end) {
        while (end < count && !compare_blocks(&probes[first], &probes[end])) {
            end++;
        }
        read_block(call, setting, grid, probes + first, end - first, values, poses);
    }
    free(probes);
}

// From the normal of a chart's cell to the ground's, east and north.
static void turn_normal(shape_pose *pose, direction at, int face)
{
    double north = chart_north(at, face_compass(face)), sine = sin_degrees(north),
           cosine = cos_degrees(north);
    double per_metre = -1 / (pose->normal[2] * chart_scale(at, face));
    double x = pose->normal[0] * per_metre, y = pose->normal[1] * per_metre;
    set_normal(pose, x * cosine - y * sine, x * sine + y * cosine);
}

// One lattice serves all charts, which lie far enough apart to share no block.
static void read_on_charts(op_call *call, const char *setting, coordinate step,
                           const shape_vertex *vertices, size_t count, float *values,
                           shape_pose *poses)
{
    shape_vertex *homes = calloc(count + 1, sizeof *homes);
    if (!homes) {
        fail_no_memory(op_error(call));
        return;
    }
    for (size_t i = 0; i < count; i++) {
        direction at = direction_of_degrees(vertices[i].x, vertices[i].y);
        double metres[2];
        coordinate origin[2];
        chart_place(call->world, face_owning(at), at, metres);
        chart_origin(face_owning(at), origin);
        homes[i].x = coordinate_to_metres(origin[0]) + metres[0];
        homes[i].y = coordinate_to_metres(origin[1]) + metres[1];
    }
    // A block must be narrower than the gap between two faces.
    step = lesser(step, coordinate_from_metres(CHART_PITCH >> (BLOCK_BITS + 1)));
    read_blocks(call, setting, (lattice){step / 2, -step / 2, step, step}, homes, count, values,
                poses);
    free(homes);
    for (size_t i = 0; poses && op_is_live(call) && i < count; i++) {
        direction at = direction_of_degrees(vertices[i].x, vertices[i].y);
        turn_normal(&poses[i], at, face_owning(at));
    }
}

float *op_input_under_flat(op_call *call, const char *setting, lattice grid, const flattening *map,
                           const shape_vertex *vertices, size_t count)
{
    if (!map->globe || !count) {
        return op_input_under(call, setting, grid, vertices, count);
    }
    shape_vertex *placed = malloc(count * sizeof *placed);
    if (!placed) {
        fail_no_memory(op_error(call));
        return NULL;
    }
    vertices_unflatten(map, memcpy(placed, vertices, count * sizeof *placed), count);
    float *values = op_input_under(call, setting, grid, placed, count);
    free(placed);
    return values;
}

float *op_input_under(op_call *call, const char *setting, lattice grid,
                      const shape_vertex *vertices, size_t count)
{
    return op_ground_under(call, setting, grid, vertices, count, NULL);
}

float *op_ground_under(op_call *call, const char *setting, lattice grid,
                       const shape_vertex *vertices, size_t count, shape_pose *poses)
{
    float *values = calloc(count + 1, sizeof *values);
    if (!values) {
        fail_no_memory(op_error(call));
    } else if (op_is_linked(call, setting) && call->world->planet) {
        read_on_charts(call, setting, grid.step_y, vertices, count, values, poses);
    } else if (op_is_linked(call, setting)) {
        read_blocks(call, setting, grid, vertices, count, values, poses);
    } else {
        float everywhere = (float)op_number(call, setting);
        for (size_t i = 0; i < count; i++) {
            values[i] = everywhere;
            if (poses) {
                set_normal(&poses[i], 0, 0);
            }
        }
    }
    if (!op_is_live(call)) {
        free(values);
        return NULL;
    }
    return values;
}
