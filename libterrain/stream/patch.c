#include "stream/patch.h"

#include "ops/earth.h"
#include "ops/globe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Along each side of a patch, of an object on a wrapping map that is far smaller than it.
enum { MOST_IMAGES = 64 };

static const shape_pose UPRIGHT = {.scale = 1, .normal = {0, 0, 1}};

size_t patch_bytes(const stream_layout *layout)
{
    return (2 + layout->output_floats) * PATCH_SAMPLES * sizeof(float);
}

void patch_empty(patch *self)
{
    terrain_error_free(self->failure);
    free(self->heights);
    free(self->objects.items);
    self->failure = NULL;
    self->heights = NULL;
    memset(&self->objects, 0, sizeof self->objects);
}

void patch_free(patch *self)
{
    patch_empty(self);
    free(self);
}

static window window_of(const patch *self, const stream_layout *layout)
{
    coordinate step = layout->step << (self->place.level - 1);
    return (window){{0, 0, step, step},
                    2 * CHUNK_CELLS * self->place.column - 1,
                    2 * CHUNK_CELLS * self->place.row - 1,
                    PATCH_SIDE,
                    PATCH_SIDE};
}

static bool read_samples(patch *self, const stream_layout *layout, evaluation *job,
                         terrain_error **error)
{
    evaluation_target targets[1 + MOST_OUTPUTS] = {{layout->heights, .samples = self->heights}};
    float *next = patch_outputs(self);
    for (size_t i = 0; i < layout->output_count; i++) {
        targets[1 + i] = (evaluation_target){layout->outputs[i], .samples = next};
        next += layout->channels[i] * PATCH_SAMPLES;
    }
    if (!evaluation_read(job, window_of(self, layout), targets, 1 + layout->output_count, error)) {
        return false;
    }
    memcpy(self->heights + PATCH_SAMPLES, self->heights, PATCH_SAMPLES * sizeof(float));
    return true;
}

// Adds each of its images that lies in the patch, if it `repeats` on a wrapping map.
static bool add_object(patch *self, const stream_layout *layout, patch_object object, bool repeats)
{
    const world *place = &layout->graph->world;
    spot corner = square_corner(layout, self->place), at = {object.vertex.x, object.vertex.y};
    double side = layout_side(layout, self->place.level);
    double width = repeats ? coordinate_to_metres(world_period(place, 0)) : 0;
    double height = repeats ? coordinate_to_metres(world_period(place, 1)) : 0;
    double west = width ? at.x + width * ceil((corner.x - at.x) / width) : at.x;
    double north = height ? at.y + height * floor((corner.y - at.y) / height) : at.y;
    for (int row = 0; row <= (height ? (int)fmin(side / height, MOST_IMAGES) : 0); row++) {
        for (int column = 0; column <= (width ? (int)fmin(side / width, MOST_IMAGES) : 0);
             column++) {
            object.vertex.x = at.x = west + column * width;
            object.vertex.y = at.y = north - row * height;
            if (square_distance(layout, self->place, at) == 0 &&
                !LIST_PUSH(&self->objects, object)) {
                return false;
            }
        }
    }
    return true;
}

// On the world's own lattice whatever the level, so that every level has the same objects.
static bool read_objects(patch *self, const stream_layout *layout, evaluation *job,
                         terrain_error **error)
{
    const world *place = &layout->graph->world;
    window area = window_covering(place->window.lattice, window_bounds(window_of(self, layout)), 0);
    // A local operator makes the images that lie in the area by itself.
    bool repeats = layout->objects.node->op->reach != OP_LOCAL;
    const void *bytes = NULL;
    size_t size = 0;
    bool ok = evaluation_read_data(job, layout->objects, area, &bytes, &size, error);
    shapes found = shapes_view(bytes, size);
    for (size_t i = 0; ok && i < found.vertex_count; i++) {
        shape_vertex vertex = found.vertices[i];
        patch_object object = {vertex_on_map(place, vertex),
                               found.poses ? pose_on_map(place, vertex, found.poses[i]) : UPRIGHT};
        ok = add_object(self, layout, object, repeats) || fail_no_memory(error);
    }
    evaluation_forget_data(job);
    return ok;
}

bool patch_evaluate(patch *self, const stream_layout *layout, evaluation *job,
                    terrain_error **error)
{
    self->heights = malloc(patch_bytes(layout));
    return (self->heights || fail_no_memory(error)) && read_samples(self, layout, job, error) &&
           (self->place.level - 1 > layout->object_level || read_objects(self, layout, job, error));
}

static int index_within(double index)
{
    return (int)fmin(fmax(index, 0), PATCH_SIDE);
}

// Each sample takes the edit's nearest image, and a patch of a wrapping map may hold several.
static void apply(patch *self, const stream_layout *layout, edit change)
{
    window area = window_of(self, layout);
    double spacing = lattice_spacing(area.lattice);
    const bool *wraps = layout->graph->world.wraps;
    double reach = wraps[0] || wraps[1] ? INFINITY : edit_reach(change) / spacing + 1;
    double column = change.middle.x / spacing - (double)area.column;
    double row = -change.middle.y / spacing - (double)area.row;
    for (int y = index_within(row - reach); y < index_within(row + reach + 1); y++) {
        for (int x = index_within(column - reach); x < index_within(column + reach + 1); x++) {
            spot at = {coordinate_to_metres(window_x(area, x)),
                       coordinate_to_metres(window_y(area, y))};
            float *height = &self->heights[y * PATCH_SIDE + x];
            *height = edit_apply(change, image_near(layout, at, change.middle), *height);
        }
    }
}

static void clear_objects(patch *self, const stream_layout *layout, edit change)
{
    for (patch_object *each = self->objects.items;
         each && each < self->objects.items + self->objects.count; each++) {
        spot at = image_near(layout, (spot){each->vertex.x, each->vertex.y}, change.middle);
        double east = at.x - change.middle.x, north = at.y - change.middle.y;
        each->is_cleared |= east * east + north * north <= change.radius * change.radius;
    }
}

static void undo_edits(patch *self)
{
    memcpy(self->heights, self->heights + PATCH_SAMPLES, PATCH_SAMPLES * sizeof(float));
    for (size_t i = 0; i < self->objects.count; i++) {
        self->objects.items[i].is_cleared = false;
    }
    self->edits_applied = 0;
}

void patch_edit(patch *self, const stream_layout *layout, const edit_log *log)
{
    if (self->edition != log->edition) {
        undo_edits(self);
        self->edition = log->edition;
    }
    double margin = 2 * layout_spacing(layout, self->place.level - 1);
    for (; self->edits_applied < log->list.count; self->edits_applied++) {
        edit change = log->list.items[self->edits_applied];
        if (square_distance_round(layout, self->place, change.middle) <=
            edit_reach(change) + margin) {
            apply(self, layout, change);
            clear_objects(self, layout, change);
        }
    }
}
