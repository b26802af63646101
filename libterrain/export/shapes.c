#include "export/shapes.h"

#include "export/presets/preset.h"
#include "ops/earth.h"
#include "ops/globe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// NaN if the axis needs a height that the vertex lacks.
static double along_axis(const double row[4], shape_vertex vertex)
{
    double up = row[2] == 0 ? 0 : row[2] * vertex.height;
    return row[0] * vertex.x + row[1] * vertex.y + up + row[3];
}

static void place_along(tool_axes axes, shapes all, placed_vertex *placed)
{
    for (size_t i = 0; i < all.vertex_count; i++) {
        shape_vertex vertex = all.vertices[i];
        placed[i] =
            (placed_vertex){along_axis(axes.rows[0], vertex), along_axis(axes.rows[1], vertex),
                            along_axis(axes.rows[2], vertex), vertex.width * axes.units_per_metre};
    }
}

// Each of a tool's axes runs along one of the world's. A positive angle about the upward one turns
// anticlockwise if they are right-handed, and clockwise if not.
static shape_pose pose_along(tool_axes axes, shape_pose pose)
{
    double(*m)[4] = axes.rows;
    double normal[3], square = 0, handedness = 0;
    for (int i = 0; i < 3; i++) {
        // A normal shrinks along an axis that is stretched.
        normal[i] =
            (m[i][0] * pose.normal[0] + m[i][1] * pose.normal[1] + m[i][2] * pose.normal[2]) /
            (m[i][0] * m[i][0] + m[i][1] * m[i][1] + m[i][2] * m[i][2]);
        square += normal[i] * normal[i];
        int j = (i + 1) % 3, k = (i + 2) % 3;
        handedness += m[0][i] * (m[1][j] * m[2][k] - m[1][k] * m[2][j]);
    }
    for (int i = 0; i < 3; i++) {
        pose.normal[i] = (float)(normal[i] / sqrt(square));
    }
    pose.rotation = handedness > 0 ? 0 - pose.rotation : pose.rotation;
    return pose;
}

// A cube's faces are no map, so its shapes stay in degrees.
static bool is_for_tool(const export_job *job)
{
    return job->preset && !job->tiles.is_cube;
}

bool shapes_go_on_map(const export_job *job)
{
    const char *wanted = job->options->coordinates;
    // A globe's own positions are degrees.
    return wanted ? world_is_globe(&job->source->world) || strcmp(wanted, "metres") != 0
                  : !is_for_tool(job);
}

// `*turned` is for free().
static bool turn_poses(export_job *job, shapes_layout *layout, shape_pose **turned)
{
    shapes all = layout->all;
    layout->poses = all.poses;
    if (!all.poses || !is_for_tool(job) || job->options->coordinates) {
        return true;
    }
    preset_facts facts = preset_facts_of(job);
    tool_axes axes = job->preset->axes ? job->preset->axes(&facts) : WORLD_AXES;
    layout->poses = *turned = calloc(all.vertex_count + 1, sizeof **turned);
    for (size_t i = 0; *turned && i < all.vertex_count; i++) {
        (*turned)[i] = pose_along(axes, all.poses[i]);
    }
    return *turned != NULL;
}

static bool place_on_map(const export_job *job, const export_shapes *file, const char *system,
                         shapes all, placed_vertex *placed, terrain_error **error)
{
    double(*points)[2] = calloc(all.vertex_count + 1, sizeof *points);
    if (!points) {
        return fail_no_memory(error);
    }
    for (size_t i = 0; i < all.vertex_count; i++) {
        points[i][0] = all.vertices[i].x;
        points[i][1] = all.vertices[i].y;
    }
    bool ok = earth_to_map(&job->source->world, system, points[0], all.vertex_count, error);
    for (size_t i = 0; ok && i < all.vertex_count; i++) {
        shape_vertex vertex = all.vertices[i];
        placed[i] = (placed_vertex){points[i][0], points[i][1], vertex.height, vertex.width};
        ok = (isfinite(placed[i].x + placed[i].y) && (!system || fabs(placed[i].y) <= 90)) ||
             fail(error, TERRAIN_BAD_INPUT,
                  "\"%s\" has a vertex at %g, %g, which is too far away to have a longitude and "
                  "latitude; write it as csv",
                  file->output.name, vertex.x, vertex.y);
    }
    free(points);
    return ok;
}

// On a grid in degrees a segment may be longer than half the Earth, and runs as it does there. On
// any other it takes the shorter way.
static void join_longitudes(const world *whole, shapes_layout *layout, placed_vertex *placed)
{
    shapes all = layout->all;
    const georeference *grid = whole->georeference;
    double degrees_per_metre = grid && grid->in_degrees ? 1 / grid->metres_x : 0;
    layout->takes_shorter_way = degrees_per_metre == 0;
    for (size_t part = 0; part < all.part_count; part++) {
        shape_part run = all.parts[part];
        for (size_t i = run.first + 1; run.kind != SHAPE_POINTS && i < run.first + run.count; i++) {
            double expected =
                placed[i - 1].x + (all.vertices[i].x - all.vertices[i - 1].x) * degrees_per_metre;
            placed[i].x += 360 * round((expected - placed[i].x) / 360);
        }
    }
}

static bool place(export_job *job, const export_shapes *file, shapes_layout *layout,
                  placed_vertex *placed, terrain_error **error)
{
    const char *wanted = job->options->coordinates;
    if (!wanted && is_for_tool(job) && job->preset->axes) {
        preset_facts facts = preset_facts_of(job);
        layout->axes = AXES_OF_A_TOOL;
        place_along(job->preset->axes(&facts), layout->all, placed);
        return true;
    }
    if (!shapes_go_on_map(job)) {
        layout->axes = AXES_OF_A_MAP;
        place_along(WORLD_AXES, layout->all, placed);
        return true;
    }
    char *system = earth_system(&job->source->world);
    if (!system) {
        return fail_no_memory(error);
    }
    bool in_degrees = *system && !wanted && file->format->prefers_degrees;
    free(system);
    layout->axes = in_degrees ? AXES_OF_THE_EARTH : AXES_OF_A_MAP;
    if (!place_on_map(job, file, in_degrees ? CRS_DEGREES : NULL, layout->all, placed, error)) {
        return false;
    }
    if (in_degrees) {
        join_longitudes(&job->source->world, layout, placed);
    }
    return true;
}

static bool put(export_job *job, const export_shapes *file, const shapes_layout *layout,
                terrain_error **error)
{
    written_file described = {.format = file->format->name,
                              .media_type = file->format->media_type,
                              .output = file->output.name,
                              .layer = NO_LAYER};
    destination *to = batch_open(&job->batch, file->path, false, error);
    return to && (file->format->write(layout, &to->out) || fail_no_memory(error)) &&
           batch_finish(&job->batch, to, described, job_has_sidecar(job), error);
}

static bool is_near(bounds area, const double metres[2])
{
    return metres[0] >= coordinate_to_metres(area.west) &&
           metres[0] <= coordinate_to_metres(area.east) &&
           metres[1] >= coordinate_to_metres(area.south) &&
           metres[1] <= coordinate_to_metres(area.north);
}

// Whether a line's box meets a region. One that passes behind the planet has no useful box.
static bool part_meets(const world *whole, shapes all, shape_part part)
{
    bounds box = BOUNDS_NOWHERE, front = bounds_grow((bounds){0}, 8 * whole->planet->radius);
    for (size_t i = part.first; i < part.first + part.count; i++) {
        shape_vertex at = vertex_on_map(whole, all.vertices[i]);
        if (is_near(front, (double[]){at.x, at.y})) {
            coordinate x = coordinate_from_metres(at.x), y = coordinate_from_metres(at.y);
            box = bounds_union(box, (bounds){x, y, x, y});
        }
    }
    return !bounds_are_empty(bounds_intersection(box, whole->bounds));
}

// A planet's shapes, from degrees to its map. A region gets only those that reach it.
static void lay_on_map(const world *whole, shapes all, shapes_builder *to)
{
    bool is_kept = true;
    for (const shape_part *part = all.parts; part < all.parts + all.part_count; part++) {
        bool is_whole = world_is_globe(whole);
        is_kept = part->kind == SHAPE_HOLE
                      ? is_kept
                      : is_whole || part->kind == SHAPE_POINTS || part_meets(whole, all, *part);
        shapes_begin(to, part->kind);
        for (size_t i = part->first; is_kept && i < part->first + part->count; i++) {
            shape_vertex at = vertex_on_map(whole, all.vertices[i]);
            if (is_whole || part->kind != SHAPE_POINTS ||
                is_near(whole->bounds, (double[]){at.x, at.y})) {
                shapes_add(to, at);
                if (all.poses) {
                    shapes_add_pose(to, pose_on_map(whole, all.vertices[i], all.poses[i]));
                }
            }
        }
    }
}

// A preset ends the ground at a raster's outermost samples, and its cells reach farther. Two
// windows that share an edge must not share a point.
static void keep_between_samples(window area, shapes all, shapes_builder *to)
{
    bounds edges = window_bounds(area);
    for (size_t i = 0; i < all.vertex_count; i++) {
        coordinate x = coordinate_from_metres(all.vertices[i].x);
        coordinate y = coordinate_from_metres(all.vertices[i].y);
        if (x >= edges.west && x < edges.east && y >= edges.south && y < edges.north) {
            shapes_add(to, all.vertices[i]);
            shapes_add_pose(to, all.poses[i]);
        }
    }
}

static bool has_repeats(shapes all)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < all.vertex_count; i++) {
        bits |= all.vertices[i].id;
    }
    return (bits & SHAPE_ID_REPEATS) != 0;
}

static void drop_repeats(shapes all, shapes_builder *to)
{
    for (const shape_part *part = all.parts; part < all.parts + all.part_count; part++) {
        shapes_begin(to, part->kind);
        for (size_t i = part->first; i < part->first + part->count; i++) {
            if (!(all.vertices[i].id & SHAPE_ID_REPEATS)) {
                shapes_add(to, all.vertices[i]);
            }
        }
    }
}

static bool write_one(export_job *job, const export_shapes *file, terrain_error **error)
{
    const void *bytes;
    size_t size;
    const world *whole = &job->source->world;
    window area = job->tiles.is_cube ? whole->window : job->area;
    if (!evaluation_read_data(job->evaluation, file->output.link, area, &bytes, &size, error)) {
        return false;
    }
    shapes all = shapes_view(bytes, size);
    shapes_builder mapped = {0};
    bool is_scattered = file->output.link.node->op->reach == OP_LOCAL && all.poses;
    if (whole->planet) {
        lay_on_map(whole, all, &mapped);
        all = shapes_so_far(&mapped);
    } else if (is_scattered && job->vertex_layout && !whole->vertex_layout) {
        keep_between_samples(area, all, &mapped);
        all = shapes_so_far(&mapped);
    } else if (!all.poses && has_repeats(all)) {
        drop_repeats(all, &mapped);
        all = shapes_so_far(&mapped);
    }
    placed_vertex *placed = calloc(all.vertex_count + 1, sizeof *placed);
    shapes_layout layout = {all, placed};
    shape_pose *turned = NULL;
    bool ok = placed && !mapped.failed && turn_poses(job, &layout, &turned)
                  ? place(job, file, &layout, placed, error) && put(job, file, &layout, error)
                  : fail_no_memory(error);
    free(placed);
    free(turned);
    shapes_discard(&mapped);
    return ok;
}

bool shapes_write(export_job *job, terrain_error **error)
{
    for (size_t i = 0; i < job->shapes.count; i++) {
        if (!write_one(job, &job->shapes.items[i], error)) {
            return false;
        }
    }
    return true;
}
