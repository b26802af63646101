// Laying a stroke on the charts of a closed world.
#include "base/maths.h"
#include "ops/brushes/strokes.h"
#include "ops/globe.h"

#include <math.h>
#include <stdlib.h>

// A longer stroke is drawn only so many times round a wrapping map.
enum { MOST_IMAGES = 64 };
// In radii of the planet: the shortest and the longest piece of a great circle.
static const double SHORTEST_PIECE = 1 / 4096.0, LONGEST_PIECE = 1 / 32.0;
// Degrees from a face's middle to its corners, rounded up.
static const double FACE_DEGREES = 55;

typedef LIST_OF(brush_point) point_list;

// All images are one stroke, which so does not build up where it meets itself.
static bool draw_wrapped(stroke_list *list, const world *place, const brush_settings *settings,
                         laid_stroke laid)
{
    int64_t ranges[2][2];
    double periods[2];
    for (int axis = 0; axis < 2; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (const brush_point *at = laid.points; at < laid.points + laid.count; at++) {
            low = fmin(low, axis ? at->y : at->x);
            high = fmax(high, axis ? at->y : at->x);
        }
        periods[axis] = coordinate_to_metres(world_period(place, axis));
        world_images(place, axis, low - laid.reach, high + laid.reach, ranges[axis]);
        int64_t excess = greater(ranges[axis][1] - ranges[axis][0] + 1 - MOST_IMAGES, 0);
        ranges[axis][0] += excess / 2;
        ranges[axis][1] -= excess - excess / 2;
    }
    point_list images = {0};
    bool ok = true;
    for (int64_t j = ranges[1][0]; j <= ranges[1][1]; j++) {
        for (int64_t i = ranges[0][0]; i <= ranges[0][1]; i++) {
            for (size_t k = 0; ok && k < laid.count; k++) {
                brush_point at = laid.points[k];
                ok = LIST_PUSH(&images,
                               (brush_point){at.x + (double)i * periods[0],
                                             at.y + (double)j * periods[1], at.pressure, k == 0});
            }
        }
    }
    laid.points = images.items;
    laid.count = images.count;
    ok = ok && stroke_list_add(list, settings, &laid);
    free(images.items);
    return ok;
}

static void place_in_plane(const world *place, int face, direction at, double metres[2])
{
    coordinate origin[2];
    chart_origin(face, origin);
    // The far pole has no place on the chart.
    bool has_place = direction_dot(at, face_compass(face).up) > -0.99;
    chart_place(place, face, has_place ? at : direction_between(at, face_compass(face).up, 0.1),
                metres);
    metres[0] += coordinate_to_metres(origin[0]);
    metres[1] += coordinate_to_metres(origin[1]);
}

// The points along its great circles that are within `gap` of a face.
static bool trace_on_face(const world *place, int face, const laid_stroke *written, double piece,
                          double gap, point_list *to)
{
    bool is_lifted = true;
    for (size_t i = 0; i < written->count; i++) {
        brush_point from = written->points[i ? i - 1 : 0], end = written->points[i];
        direction a = direction_of_degrees(from.x, from.y), b = direction_of_degrees(end.x, end.y);
        int pieces = (int)(angle_between(a, b) / piece) + 1;
        for (int k = 1; k <= pieces; k++) {
            double share = (double)k / pieces, metres[2];
            direction at = direction_between(a, b, share);
            double top = direction_dot(at, face_compass(face_owning(at)).up);
            bool is_near = top - direction_dot(at, face_compass(face).up) <= gap;
            place_in_plane(place, face, at, metres);
            double pressure = from.pressure + (end.pressure - from.pressure) * share;
            if (is_near &&
                !LIST_PUSH(to, (brush_point){metres[0], metres[1], pressure, is_lifted})) {
                return false;
            }
            is_lifted = !is_near;
        }
    }
    return true;
}

static bool draw_on_planet(stroke_list *list, const world *place, const brush_settings *settings,
                           const laid_stroke *written)
{
    double angle = settings->radius / place->planet->radius;
    // A piece strays from its great circle by a thousandth of the brush's radius.
    double piece = fmin(fmax(sqrt(angle / 100), SHORTEST_PIECE), LONGEST_PIECE);
    double least_scale =
        (double)MIDDLE_SCALE * (1 + cos_degrees(FACE_DEGREES + angle * (180 / PI))) / 2;
    direction first = direction_of_degrees(written->points->x, written->points->y);
    bool ok = true;
    for (int face = 0; ok && face < FACES; face++) {
        point_list points = {0};
        ok = trace_on_face(place, face, written, piece, 1.5 * (angle + piece), &points);
        laid_stroke laid = {points.items,
                            points.count,
                            written->first_start,
                            .reach = settings->radius / least_scale,
                            .diameter = chart_diameter(place, face),
                            .north_turns = chart_north(first, face_compass(face)) / 360};
        place_in_plane(place, face, face_compass(face).up, laid.middle);
        place_in_plane(place, face, first, laid.first);
        ok = ok && (!points.count || stroke_list_add(list, settings, &laid));
        free(points.items);
    }
    return ok;
}

static bool add_starts(stroke_list *list, const world *place, const brush_point *points,
                       size_t count)
{
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        brush_start start = {{points[i].x, points[i].y}};
        if (place && place->planet) {
            direction at = direction_of_degrees(points[i].x, points[i].y);
            place_in_plane(place, face_owning(at), at, start.at);
        }
        ok = LIST_PUSH(&list->starts, start);
    }
    return ok;
}

bool stroke_list_draw(stroke_list *list, const world *place, const brush_settings *settings,
                      const brush_point *points, size_t count)
{
    laid_stroke laid = {points, count, list->starts.count, settings->radius};
    if (levels_to_ground(settings) && !add_starts(list, place, points, count)) {
        return false;
    }
    list->drawn = (int)list->strokes.count;
    if (!place || !world_is_closed(place)) {
        return stroke_list_add(list, settings, &laid);
    }
    return place->planet ? draw_on_planet(list, place, settings, &laid)
                         : draw_wrapped(list, place, settings, laid);
}
