// A planet from space: both its sides, or what one camera in orbit sees.
#include "launchers/preview/globe.h"
#include "base/maths.h"
#include "ops/geography/vector.h"
#include "ops/globe.h"
#include "preview/water.h"

#include <math.h>

#define FIELD_OF_VIEW 60.0
// Radii: from the centre to where both sides are seen from, and the lowest orbit's height. From
// lower down, mountains would stand out of the sphere.
#define USUAL_DISTANCE 12.0
#define LOWEST_ORBIT 0.005
// Degrees north of the equator from which the first side is seen.
#define USUAL_LATITUDE 18.0
// Slopes are exaggerated once samples lie farther apart than this, in metres.
#define TRUE_SLOPE_SPACING 150.0

// Passes of a simple kernel that a view from orbit may take: some seconds of one core.
#define MOST_WORK 2e10

// More than the picture can show.
enum { MOST_COLUMNS = 2048, MOST_ROWS = 1024, GROUND_PLANES = 6 };

// In radii, about axes that have the map's middle meridian at longitude 0.
typedef struct {
    vector eye, forward, right, up;
    // In pixels.
    double focal;
} orbit;

typedef struct {
    const scenery *subject;
    // The samples that are seen, and the degrees east of their middle.
    window map;
    double meridian;
    bool wraps;
    orbit views[2];
    int view_count;
    float *pixels;
} portrait;

static vector vector_at(double longitude, double latitude, double radii)
{
    direction at = direction_of_degrees(longitude, latitude);
    return (vector){(float)(radii * at.x), (float)(radii * at.y), (float)(radii * at.z)};
}

// `top` is a way that is to lie upwards in the picture.
static orbit orbit_of(vector eye, vector target, vector top, double focal)
{
    vector forward = vector_unit(vector_plus(target, -1, eye));
    vector right = vector_unit(vector_cross(forward, top));
    return (orbit){eye, forward, right, vector_cross(right, forward), focal};
}

static void show_both_sides(portrait *self)
{
    const double fill = 0.96;
    double focal = fill * SCENERY_COLUMNS / 4 * sqrt(USUAL_DISTANCE * USUAL_DISTANCE - 1);
    for (int side = 0; side < 2; side++) {
        vector eye = vector_at(180 * side, USUAL_LATITUDE * (1 - 2 * side), USUAL_DISTANCE);
        self->views[side] = orbit_of(eye, (vector){0}, (vector){0, 0, 1}, focal);
    }
    self->view_count = 2;
    self->wraps = true;
    window own = self->subject->globe->window;
    int64_t columns = lesser(greater(own.columns, 2), MOST_COLUMNS);
    self->map = (window){.columns = columns, .rows = lesser(greater(own.rows, 2), MOST_ROWS)};
}

// Where a ray meets the planet, or else the place on the horizon under it.
static vector place_seen(const orbit *view, double x, double y)
{
    vector ray = vector_scaled(view->forward, (float)view->focal);
    ray = vector_unit(vector_plus(vector_plus(ray, (float)x, view->right), (float)y, view->up));
    float ahead = -vector_dot(view->eye, ray);
    vector nearest = vector_plus(view->eye, ahead, ray);
    float inside = 1 - vector_dot(nearest, nearest);
    if (inside > 0 && ahead > 0) {
        return vector_plus(nearest, -sqrtf(inside), ray);
    }
    vector under = vector_unit(view->eye);
    vector aside = vector_unit(vector_plus(ray, -vector_dot(ray, under), under));
    float dip = 1 / vector_length(view->eye);
    return vector_plus(vector_scaled(under, dip), sqrtf(1 - dip * dip), aside);
}

// Degrees: how far east and west of the meridian the camera sees, and how far south and north.
static void find_extent(const orbit *view, double *half_width, double latitudes[2])
{
    enum { STEPS = 48 };
    *half_width = 0;
    latitudes[0] = 90;
    latitudes[1] = -90;
    for (int i = 0; i < (STEPS + 1) * (STEPS + 1); i++) {
        int across = i % (STEPS + 1), down = i / (STEPS + 1);
        vector at = place_seen(view, SCENERY_COLUMNS * ((double)across / STEPS - 0.5),
                               SCENERY_ROWS * ((double)down / STEPS - 0.5));
        double degrees[2];
        direction_to_degrees((direction){at.x, at.y, at.z}, degrees);
        *half_width = fmax(*half_width, fabs(degrees[0]));
        latitudes[0] = fmin(latitudes[0], degrees[1]);
        latitudes[1] = fmax(latitudes[1], degrees[1]);
    }
    const double margin = 0.06;
    double spare = margin * (latitudes[1] - latitudes[0]);
    bool sees_pole = *half_width > 90;
    *half_width = sees_pole ? 180 : *half_width * (1 + margin);
    latitudes[0] = sees_pole && view->eye.z < 0 ? -90 : fmax(latitudes[0] - spare, -90);
    latitudes[1] = sees_pole && view->eye.z > 0 ? 90 : fmin(latitudes[1] + spare, 90);
}

static bool show_from_orbit(portrait *self, const terrain_camera *camera, terrain_error **error)
{
    const double *from = camera->position, *to = camera->target ? camera->target : from;
    double radius = self->subject->globe->radius;
    if (fabs(from[1]) > 90 || fabs(to[1]) > 90) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "on a planet a camera and its target are a longitude, a latitude from -90 to "
                    "90, and a height");
    }
    if (from[2] < LOWEST_ORBIT * radius) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "a camera must be at least %.0f m above this planet; to come closer, preview a "
                    "region of it",
                    ceil(LOWEST_ORBIT * radius));
    }
    self->meridian = fmod(from[0], 360);
    vector eye = vector_at(0, from[1], 1 + from[2] / radius);
    vector target = vector_at(to[0] - from[0], to[1], camera->target ? 1 + to[2] / radius : 1);
    // One that looks straight down has north at the top, and any other the sky.
    bool is_vertical = vector_length(vector_cross(vector_unit(eye), target)) < 1e-5f;
    vector top = is_vertical ? vector_at(0, from[1] + 90, 1) : eye;
    double angle = camera->field_of_view ? camera->field_of_view : FIELD_OF_VIEW;
    self->views[0] = orbit_of(eye, is_vertical ? (vector){0} : target, top,
                              SCENERY_COLUMNS / 2.0 / tan_degrees(angle / 2));
    self->view_count = 1;
    self->map = (window){.columns = MOST_COLUMNS * 3 / 4, .rows = MOST_ROWS};
    return true;
}

// Gives the map, which has its size, a lattice.
static void lay_map(portrait *self)
{
    double half_width = 180, latitudes[] = {-90, 90};
    if (self->view_count == 1) {
        find_extent(&self->views[0], &half_width, latitudes);
        self->wraps = half_width == 180;
    }
    double degree = self->subject->globe->radius * (PI / 180);
    double step_x = fmax(2 * half_width * degree / (double)self->map.columns, FINEST_SPACING);
    double step_y = (latitudes[1] - latitudes[0]) * degree / (double)self->map.rows;
    step_y = fmax(step_y, FINEST_SPACING);
    self->map.lattice =
        (lattice){coordinate_from_metres((self->meridian - half_width) * degree + step_x / 2),
                  coordinate_from_metres(latitudes[1] * degree - step_y / 2),
                  coordinate_from_metres(step_x), coordinate_from_metres(step_y)};
}

// An operator such as amplify works on cells of its own wherever they could be seen, which over
// half a planet would take minutes. A coarser map passes them by.
static void keep_affordable(portrait *self, const evaluation *source)
{
    const evaluation_target heights = {self->subject->heights};
    while (self->map.columns > SCENERY_COLUMNS / 4 &&
           evaluation_work_per_sample(source, self->map, &heights, 1) * window_samples(self->map) >
               MOST_WORK) {
        self->map.columns -= self->map.columns / 8;
        self->map.rows -= self->map.rows / 8;
        lay_map(self);
    }
}

static float4_argument arg_vector(vector v, double last)
{
    return arg_float4(v.x, v.y, v.z, last);
}

// Over the camera's left shoulder as it would look straight down, so that what it sees is in day.
static vector sun_for(const orbit *view)
{
    vector above = vector_unit(view->eye), ahead = vector_cross(above, view->right);
    return vector_unit(vector_plus(vector_plus(above, -0.5f, view->right), 0.3f, ahead));
}

static void expose(op_call *call, const field *inputs, void *user)
{
    const portrait *self = user;
    const scenery *subject = self->subject;
    window map = self->map;
    double radius = subject->globe->radius;
    double step_x = lattice_spacing_x(map.lattice), step_y = lattice_spacing_y(map.lattice);
    float4_argument placing =
        arg_float4(coordinate_to_metres(map.lattice.x) / radius - self->meridian * (PI / 180),
                   coordinate_to_metres(map.lattice.y) / radius, radius / step_x, radius / step_y);
    bool has_sea = subject->sea_level != SCENERY_NO_SEA;
    // A world with no sea is usually a moon, whose craters are steep enough.
    double steepening = sqrt(fmax(step_y / TRUE_SLOPE_SPACING, 1));
    steepening = 1 + (steepening - 1) * (has_sea ? 1 : 0.25);
    steepening *= 1 - 0.8 * subject->painted_light;
    field colors = water_painted(call, subject, inputs, map);
    field ground = op_scratch_planes(call, map, GROUND_PLANES);
    launch_globe_surface(call, weighing(each_cell(map), 80), ground, inputs[0], colors, placing,
                         arg_float2(steepening / step_x, steepening / step_y), arg_paint(subject));
    device_buffer *pixels = op_buffer(call, SCENERY_BYTES);
    window part = {map.lattice, 0, 0, SCENERY_COLUMNS / self->view_count, SCENERY_ROWS};
    for (int i = 0; i < self->view_count; i++) {
        const orbit *view = &self->views[i];
        launch_photograph_globe(call, weighing(each_cell(part), 600), pixels,
                                arg_int2(i * (int32_t)part.columns, SCENERY_COLUMNS), ground,
                                placing, arg_size(map), arg_int(self->wraps),
                                arg_vector(view->eye, has_sea),
                                arg_vector(view->forward, view->focal), arg_vector(view->right, 0),
                                arg_vector(view->up, 0), arg_vector(sun_for(view), 0));
    }
    op_read(call, pixels, 0, self->pixels, SCENERY_BYTES);
}

bool draw_globe(evaluation *source, const scenery *subject, const terrain_camera *camera,
                float *pixels, terrain_error **error)
{
    portrait self = {subject};
    self.pixels = pixels;
    if (!camera) {
        show_both_sides(&self);
    } else if (!show_from_orbit(&self, camera, error)) {
        return false;
    }
    lay_map(&self);
    if (camera) {
        keep_affordable(&self, source);
    }
    node_link links[SCENERY_MOST_LINKS];
    size_t count = water_links(subject, links);
    return evaluation_run_job(source, window_grow(self.map, 1, 1), links, count, expose, &self,
                              error);
}
