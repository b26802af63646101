#include "ops/beyond.h"

#include "launchers/space/beyond.h"
#include "ops/globe.h"
#include "ops/sampling.h"

#include <math.h>
#include <stdlib.h>

// Shares of the longer side: how far the edge is repeated, and the width of the fade after that.
static const double REPEATED = 1.0 / 96, FADING = 1.0 / 48;
// A surround is half of that side wide, and is made from a few samples of each edge.
enum { SURROUND_SLOT = SOLUTION_SLOTS - 1, SURROUND_CELLS = 16, EDGE_SAMPLES = 128 };

static bounds open_edges(const world *place, bounds edges)
{
    const bool *wraps = place->wraps;
    return (bounds){wraps[0] ? INT64_MIN : edges.west, wraps[1] ? INT64_MIN : edges.south,
                    wraps[0] ? INT64_MAX : edges.east, wraps[1] ? INT64_MAX : edges.north};
}

bool op_reaches_past(const op_call *call, bounds edges)
{
    bounds wanted = call->domain.bounds, open = open_edges(call->world, edges);
    return !call->world->planet && (wanted.west < open.west || wanted.south < open.south ||
                                    wanted.east > open.east || wanted.north > open.north);
}

static long4_argument arg_edges(const op_call *call, bounds edges)
{
    bounds open = open_edges(call->world, edges);
    return arg_long4(open.west, open.south, open.east, open.north);
}

static field blend_past(op_call *call, field samples, field outside, bounds edges, double width)
{
    if (!op_reaches_past(call, edges)) {
        return samples;
    }
    window area = call->domain.window;
    int planes = samples.planes > 1 ? samples.planes : 1;
    field result = op_scratch_planes(call, area, planes);
    positions_argument at = arg_positions(call);
    for (int i = 0; i < planes; i++) {
        launch_blend_past_edges(call, weighing(each_vector(area), 3), at, field_plane(result, i),
                                field_plane(samples, i), field_plane(outside, i),
                                arg_edges(call, edges), arg_float(width));
    }
    return result;
}

static field fade_past(op_call *call, field samples, field outside, bounds edges)
{
    double side = bounds_longer_side(edges);
    return blend_past(call, samples, outside, bounds_grow(edges, side * REPEATED), side * FADING);
}

// A step is rounded, which can put a vertex on the edge a millimetre outside it.
static bounds edges_with_slack(const world *place)
{
    return bounds_grow(place->bounds, 0x1p-10);
}

field op_within_world(op_call *call, field samples, field outside)
{
    return blend_past(call, samples, outside, edges_with_slack(call->world), 0);
}

static bool changes_only_the_world(const node *each, const void *user)
{
    (void)user;
    return each->op->reach == OP_WORLD && op_port_at(each->op, 0)->reshapes_input;
}

bool find_fading_input(const node *self, const char *setting, const world *place,
                       const node **found, terrain_error **error)
{
    *found = NULL;
    return !place || place->planet ||
           node_find_upstream(self, setting, changes_only_the_world, NULL, found, error);
}

field op_void_beyond_world(op_call *call, field samples)
{
    window area = samples.window;
    field result = op_scratch(call, area);
    launch_blend_past_edges(call, weighing(each_vector(area), 3), arg_window(area), result, samples,
                            field_constant(area, NAN),
                            arg_edges(call, edges_with_slack(call->world)), arg_float(0));
    return result;
}

field op_faded_beyond_world(op_call *call, field samples, field outside)
{
    return fade_past(call, samples, outside, call->world->bounds);
}

field op_extend_distances(op_call *call, field distances, positions_argument at, window area)
{
    field result = op_scratch(call, call->domain.window);
    launch_extend_distances(call, weighing(each_vector(result.window), 3), at, result, distances,
                            arg_edges(call, window_bounds(area)));
    return result;
}

// Samples along the edges that do not wrap. Lengths are in metres.
typedef struct {
    struct {
        double x, y;
        float value;
    } samples[4 * EDGE_SAMPLES];
    size_t count;
    bounds edges;
    double periods[2], width, level;
} rim;

static void read_edge(op_call *call, field whole, window edge, rim *into)
{
    int64_t length = edge.columns * edge.rows, count = lesser(length, EDGE_SAMPLES);
    float *values = malloc((size_t)length * sizeof *values);
    bool ok = values ? op_read_field(call, field_crop(whole, edge), values)
                     : fail_no_memory(op_error(call));
    for (int64_t i = 0; ok && i < count; i++, into->count++) {
        int64_t at = (2 * i + 1) * length / (2 * count);
        into->samples[into->count].x = coordinate_to_metres(window_x(edge, at % edge.columns));
        into->samples[into->count].y = coordinate_to_metres(window_y(edge, at / edge.columns));
        into->samples[into->count].value = values[at];
    }
    free(values);
}

static int by_value(const void *first, const void *second)
{
    float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

// Not the mean, so that a plain stays a plain round a hill that touches its edge.
static double median_of(const rim *all)
{
    float known[COUNT_OF(all->samples)];
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        known[count] = all->samples[i].value;
        count += isfinite(known[count]) != 0;
    }
    qsort(known, count, sizeof *known, by_value);
    return 2 * count > all->count ? known[count / 2] : NAN;
}

static void read_rim(op_call *call, field whole, rim *into)
{
    window area = whole.window;
    into->count = 0;
    for (int end = 0; end < 2; end++) {
        if (!call->world->wraps[0]) {
            read_edge(call, whole, window_part(area, end * (area.columns - 1), 0, 1, area.rows),
                      into);
        }
        if (!call->world->wraps[1]) {
            read_edge(call, whole, window_part(area, 0, end * (area.rows - 1), area.columns, 1),
                      into);
        }
    }
    into->level = median_of(into);
}

static double shortest(double apart, double period)
{
    return period > 0 ? apart - period * rint(apart / period) : apart;
}

// Shepard's mean of the rim, which takes in more of it from further away.
static double mean_seen_from(const rim *all, double x, double y)
{
    double sum = 0, total = 0, blur = all->width / (2 * SURROUND_CELLS);
    for (size_t i = 0; i < all->count; i++) {
        double east = shortest(all->samples[i].x - x, all->periods[0]);
        double north = shortest(all->samples[i].y - y, all->periods[1]);
        double squared = east * east + north * north + blur * blur;
        double weight = 1 / (squared * squared);
        sum += weight * (isfinite(all->samples[i].value) ? all->samples[i].value : all->level);
        total += weight;
    }
    return sum / total;
}

static double metres_past(coordinate at, coordinate low, coordinate high)
{
    return coordinate_to_metres(at - lesser(greater(at, low), high));
}

static float surround_at(const rim *all, coordinate x, coordinate y)
{
    double east = metres_past(x, all->edges.west, all->edges.east);
    double north = metres_past(y, all->edges.south, all->edges.north);
    double near = 1 - sqrt(east * east + north * north) / all->width;
    if (near <= 0) {
        return (float)all->level;
    }
    double mean = mean_seen_from(all, coordinate_to_metres(x), coordinate_to_metres(y));
    return (float)(all->level + (mean - all->level) * near * near * (3 - 2 * near));
}

static void fill_surround(op_call *call, field surround, const rim *all)
{
    window area = surround.window;
    float *values = malloc((size_t)window_samples(area) * sizeof *values);
    if (!values) {
        fail_no_memory(op_error(call));
        return;
    }
    for (int64_t i = 0; i < area.columns * area.rows; i++) {
        values[i] =
            surround_at(all, window_x(area, i % area.columns), window_y(area, i / area.columns));
    }
    op_write_field(call, surround, values);
    free(values);
}

void op_derive_surround(op_call *call, const solution *solved)
{
    const world *place = call->world;
    field whole = solved->fields[0];
    if (window_is_empty(whole.window) || place->planet || (place->wraps[0] && place->wraps[1])) {
        return;
    }
    bounds edges = window_bounds(whole.window);
    rim all = {.edges = open_edges(place, edges),
               .periods = {coordinate_to_metres(world_period(place, 0)),
                           coordinate_to_metres(world_period(place, 1))},
               .width = fmax(bounds_longer_side(edges) / 2, SURROUND_CELLS * FINEST_SPACING)};
    coordinate step = coordinate_from_metres(all.width / SURROUND_CELLS);
    window area = window_covering((lattice){edges.west, edges.north, step, step}, edges, 0);
    // With two cells more, so that a cubic is level before they end.
    window wide = window_grow(area, SURROUND_CELLS + 2, SURROUND_CELLS + 2);
    area = window_is_within_reach(wide) ? wide : area;
    field surround = op_scratch_planes(call, area, whole.planes);
    for (int i = 0; i < whole.planes && op_is_live(call); i++) {
        read_rim(call, field_plane(whole, i), &all);
        fill_surround(call, field_plane(surround, i), &all);
    }
    op_keep_field(call, SURROUND_SLOT, surround);
}

field op_resample_surrounded(op_call *call, const solution *from, op_interpolation method)
{
    field samples = op_resample(call, from->fields[0], method);
    bounds edges = window_bounds(op_solved_window(call->node, call->world));
    if (!op_reaches_past(call, bounds_grow(edges, bounds_longer_side(edges) * REPEATED))) {
        return samples;
    }
    field surround = op_interpolate_at(call, from->fields[SURROUND_SLOT], OP_CUBIC,
                                       call->domain.window, arg_positions(call));
    return fade_past(call, samples, surround, edges);
}
