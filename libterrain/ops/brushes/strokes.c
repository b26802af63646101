// Cutting strokes into segments, and finding the patches that they need.
#include "ops/brushes/strokes.h"

#include <math.h>

// Smoothing averages over this share of the radius each way, which is 2 to 4 samples of a patch.
static const double SMOOTHING_REACH = 2.0 / 3;
// A patch holds the radius, under 6 samples, and the spline's 2 on each side of a piece of stroke.
enum { PATCH_MARGIN = 8, PIECE_SAMPLES = PATCH_SIDE - 2 * PATCH_MARGIN - 2 };

static bool add_segment(stroke_list *list, const brush_settings *settings, brush_point from,
                        brush_point to, uint32_t patch_offset)
{
    const brush_stroke *stroke = &list->strokes.items[list->strokes.count - 1];
    double dx = to.x - from.x, dy = to.y - from.y, squared = dx * dx + dy * dy;
    // Below a micrometre it is a dab, and 1 / length^2 could overflow a float.
    bool is_dab = squared < 1e-12;
    double first = is_dab ? fmax(from.pressure, to.pressure) : from.pressure;
    list->covered += 3 * settings->radius * (2 * settings->radius + sqrt(squared));
    return LIST_PUSH(
        &list->segments,
        (brush_segment){(int)list->strokes.count - 1, (float)(from.x - stroke->x),
                        (float)(from.y - stroke->y), (float)dx, (float)dy,
                        is_dab ? 0 : (float)(1 / squared), (float)(settings->strength * first),
                        (float)(settings->strength * (to.pressure - first)), patch_offset});
}

static bool add_patch(stroke_list *list, window area, double reach)
{
    return list->patches.count < MOST_PATCHES &&
           LIST_PUSH(&list->patches,
                     (brush_patch){(int)list->strokes.count - 1, list->drawn, area, reach});
}

static bool add_start(stroke_list *list, const laid_stroke *laid)
{
    coordinate step = (coordinate)1 << list->strokes.items[list->strokes.count - 1].patch_shift;
    if (!add_patch(list, (window){{0, 0, step, step}, 0, 0, 1, 1}, 0)) {
        return false;
    }
    brush_patch *added = &list->patches.items[list->patches.count - 1];
    added->first_start = laid->first_start;
    added->end_start = list->starts.count;
    return true;
}

// Whether a patch holds all that a stroke through the point reaches.
static bool patch_serves(window area, brush_point point)
{
    double spacing = lattice_spacing(area.lattice);
    double column = point.x / spacing - (double)area.column;
    double row = -point.y / spacing - (double)area.row;
    return fmin(column, row) >= PATCH_MARGIN && fmax(column, row) <= PATCH_SIDE - 1 - PATCH_MARGIN;
}

// The patch around a short segment, with its room to spare ahead.
static window patch_for(lattice grid, brush_point from, brush_point to)
{
    double spacing = lattice_spacing(grid);
    double column = floor(from.x / spacing), row = floor(-from.y / spacing);
    return (window){grid, (int64_t)column - PATCH_MARGIN - (to.x < from.x ? PIECE_SAMPLES : 0),
                    (int64_t)row - PATCH_MARGIN - (to.y > from.y ? PIECE_SAMPLES : 0), PATCH_SIDE,
                    PATCH_SIDE};
}

static brush_point between(brush_point from, brush_point to, double share)
{
    return (brush_point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share,
                         from.pressure + (to.pressure - from.pressure) * share};
}

// Cuts a segment into pieces that each lie within one patch.
static bool add_smoothing(stroke_list *list, const brush_settings *settings, brush_point from,
                          brush_point to)
{
    int stroke = (int)list->strokes.count - 1;
    coordinate step = (coordinate)1 << list->strokes.items[stroke].patch_shift;
    lattice grid = {0, 0, step, step};
    double spacing = lattice_spacing(grid);
    double span = fmax(fabs(to.x - from.x), fabs(to.y - from.y)) / spacing;
    int64_t pieces = (int64_t)(span / PIECE_SAMPLES) + 1;
    for (int64_t i = 0; i < pieces; i++) {
        brush_point start = between(from, to, (double)i / (double)pieces);
        brush_point end = between(from, to, (double)(i + 1) / (double)pieces);
        const brush_patch *last =
            list->patches.count ? &list->patches.items[list->patches.count - 1] : NULL;
        bool is_served = last && last->stroke == stroke && patch_serves(last->area, start) &&
                         patch_serves(last->area, end);
        window area = is_served ? last->area : patch_for(grid, start, end);
        if (!is_served && !add_patch(list, area, SMOOTHING_REACH * settings->radius / spacing)) {
            return false;
        }
        uint32_t offset = (uint32_t)(list->patches.count - 1) * PATCH_SAMPLES -
                          (uint32_t)area.row * PATCH_SIDE - (uint32_t)area.column;
        if (!add_segment(list, settings, start, end, offset)) {
            return false;
        }
    }
    return true;
}

bool stroke_list_add(stroke_list *list, const brush_settings *settings, const laid_stroke *laid)
{
    const brush_point *points = laid->points;
    size_t count = laid->count;
    bool reads_start = levels_to_ground(settings);
    int level = level_at_most(laid->reach / 3);
    brush_stroke stroke = {
        .x = (int)points[0].x,
        .y = (int)points[0].y,
        .tool = settings->tool,
        .per_radius = (float)(1 / settings->radius),
        .per_rim = (float)(1 / (1 - settings->hardness)),
        .amount = (float)settings->amount,
        .target = (float)settings->target,
        .start_patch = reads_start ? (int)list->patches.count : NO_PATCH,
        .patch_shift = level + 32,
        .reach = (float)laid->reach,
        .diameter = (float)laid->diameter,
        .north_turns = (float)laid->north_turns,
    };
    if (laid->diameter > 0) {
        stroke.u = (float)((stroke.x - laid->middle[0]) / laid->diameter);
        stroke.v = (float)((stroke.y - laid->middle[1]) / laid->diameter);
        stroke.first_x = (float)(laid->first[0] - stroke.x);
        stroke.first_y = (float)(laid->first[1] - stroke.y);
    }
    bool ok = LIST_PUSH(&list->strokes, stroke) && (!reads_start || add_start(list, laid));
    for (size_t i = 0; ok && i < count; i++) {
        bool comes_down = i == 0 || points[i].is_lifted;
        if (comes_down && i + 1 < count && !points[i + 1].is_lifted) {
            continue;
        }
        brush_point from = points[comes_down ? i : i - 1];
        ok = settings->tool == TOOL_SMOOTH ? add_smoothing(list, settings, from, points[i])
                                           : add_segment(list, settings, from, points[i], 0);
    }
    return ok;
}
