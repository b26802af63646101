// Only the levels along the path are solved for the world. The earthworks follow from them at any
// position, so a road keeps its crisp edge at every resolution.
#include "base/maths.h"
#include "base/observer.h"
#include "ops/launch.h"
#include "ops/shapes/levels.h"
#include "ops/shapes/ports.h"
#include "ops/shapes/stroke_tree.h"

#include <math.h>
#include <stdlib.h>

enum { PATH_PORT = 2 };
enum { BED_SLOT = OP_MOST_PORTS, CUTS_SLOT, FILLS_SLOT };
enum { ROAD, RIVER };

static bool is_river(const op_call *call)
{
    return op_integer(call, "kind") == RIVER;
}

static double bank_slope(const op_call *call)
{
    return tan_degrees(op_number(call, "bank_angle"));
}

static void lay_out(op_call *call, shapes_builder *to)
{
    shapes paths = op_input_shapes(call, "path");
    double step = fmin(fmax(lattice_spacing(call->domain.window.lattice), 0.25), 4);
    if (!op_can_divide(call, "path", paths, step)) {
        return;
    }
    for (size_t part = 0; part < paths.part_count; part++) {
        if (paths.parts[part].kind == SHAPE_POINTS) {
            node_fail(call->node, "path", op_error(call), TERRAIN_BAD_INPUT,
                      "these are points; join them with path_route, or draw a path");
            return;
        }
        polyline line = polyline_of(paths, part);
        shapes_begin(to, paths.parts[part].kind);
        polyline_resample(line, (size_t)ceil(polyline_length(line) / step) + 1, to);
    }
}

// Gives each vertex its width and the height that it would like. The result says which must keep
// that height; it is NULL if the call has failed.
static bool *survey(op_call *call, shape_vertex *vertices, size_t count)
{
    lattice grid = call->domain.window.lattice;
    float *ground = op_input_under(call, "input", grid, vertices, count);
    float *bridges = op_input_under(call, "bridges", grid, vertices, count);
    float *keep = op_input_under(call, "keep", grid, vertices, count);
    bool *is_pinned = op_is_live(call) ? calloc(count + 1, sizeof *is_pinned) : NULL;
    if (!is_pinned && op_is_live(call)) {
        fail_no_memory(op_error(call));
    }
    float width = (float)op_number(call, "width");
    for (size_t i = 0; is_pinned && i < count; i++) {
        is_pinned[i] = keep[i] > 0.25f && !isnan(ground[i]);
        if (is_pinned[i] || (isnan(vertices[i].height) && !(bridges[i] > 0))) {
            vertices[i].height = ground[i];
        }
        vertices[i].width = vertices[i].width > 0 ? vertices[i].width : width;
    }
    free(ground);
    free(bridges);
    free(keep);
    return is_pinned;
}

static void set_levels(op_call *call, shapes_builder *laid)
{
    bool *is_pinned = survey(call, laid->vertices.items, laid->vertices.count);
    double grade = op_number(call, "max_grade"), miss = 0;
    for (size_t i = 0; is_pinned && i < laid->parts.count; i++) {
        shape_part part = laid->parts.items[i];
        course line = {laid->vertices.items + part.first, part.count, shape_is_closed(part),
                       is_pinned + part.first};
        if (is_river(call)) {
            laid->failed |= !level_river(line, op_number(call, "smoothing"));
        } else {
            laid->failed |= !level_road(line, grade / 100, op_number(call, "smoothing"), &miss);
        }
    }
    free(is_pinned);
    if (miss > 1) {
        observer_warn(op_observer(call),
                      "%s: at %g%% the road misses an end or kept ground by %.0f m of height; "
                      "lengthen its path or raise max_grade",
                      call->node->name, grade, miss);
    }
}

static void solve_carve(op_call *call)
{
    shapes_builder laid = {0};
    lay_out(call, &laid);
    set_levels(call, &laid);
    op_keep_shapes(call, PATH_PORT, &laid);
}

static void index_course(op_call *call, const solution *solved)
{
    shapes levelled = shapes_view(solved->data[PATH_PORT].bytes, solved->data[PATH_PORT].size);
    op_keep_strokes(call, BED_SLOT, levelled, (stroke_style){0});
    op_keep_strokes(call, CUTS_SLOT, levelled,
                    (stroke_style){.radius_per_height = -1 / bank_slope(call)});
    op_keep_strokes(call, FILLS_SLOT, levelled,
                    (stroke_style){.radius_per_height = 1 / bank_slope(call)});
}

static void run_carve(op_call *call)
{
    field input = op_input(call, "input");
    field bridges = op_input(call, "bridges");
    field keep = op_input(call, "keep");
    device_buffer *const *trees = op_solution(call)->buffers;
    OP_LAUNCH(call, "shapes/carve", "carve", weighing(each_vector(call->domain.window), 30),
              arg_positions(call), arg_field(op_output(call, "output")),
              arg_field(op_output(call, "mask")), arg_field(input), arg_field(bridges),
              arg_field(keep), arg_buffer(trees[BED_SLOT]), arg_buffer(trees[CUTS_SLOT]),
              arg_buffer(trees[FILLS_SLOT]),
              arg_float(is_river(call) ? op_number(call, "depth") : 0), arg_float(bank_slope(call)),
              arg_setting(call, "reach"), arg_float(lattice_spacing(call->world->window.lattice)));
}

static const op_setting settings[] = {
    OP_INPUT("The ground."),
    {"path", OP_SHAPES, .required = true,
     .help = "Its course. Heights on it are followed instead of the ground."},
    {"kind", OP_CHOICE, OP_CHOICES("road", "river"),
     .help = "A road is level across. A river has a rounded bed that "
             "always falls from its higher end."},
    {"width", OP_NUMBER, "m", 0.01, 1e5, 12, .help = "Full width, where the path has none."},
    {"max_grade", OP_NUMBER, "%", 0, 1000, 10, .help = "A road's steepest rise."},
    {"smoothing", OP_NUMBER, "m", 0, 1e5, 40,
     .help = "Its level ignores bumps shorter than about this."},
    {"depth", OP_NUMBER, "m", 0, 1e4, 3, .help = "Of a river's bed below its banks."},
    {"bank_angle", OP_NUMBER, "degrees", 1, 89, 35, .help = "Slope of cuttings and embankments."},
    {"reach", OP_NUMBER, "m", 0.01, 1e6, 150,
     .help = "No ground changes farther than this from its edge."},
    {"bridges", OP_FIELD, NULL, 0, 1,
     .help = "Where it is 1 the ground is left alone, and the road spans it."},
    {"keep", OP_FIELD, NULL, 0, 1,
     .help = "Where it is over 0.5 the ground is left alone, and the road meets its level: a pad's "
             "mask."},
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "The carved ground."},
    {"mask", OP_FIELD, NULL, 0, 1, "1 on the road or the river, bridges included.", OP_LINEAR},
    {"path", OP_SHAPES, .help = "The course, with the height of the road or the water."},
};

const op op_carve = {
    .name = "carve",
    .summary = "Cuts and fills a road or a river bed along a path.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = solve_carve,
    .derive = index_course,
    .run = run_carve,
    .sample = "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 2500, "
              "\"amplitude\": 260, \"octaves\": 5}, \"line\": {\"op\": \"path\", "
              "\"points\": [[-1700, -1200], [-600, 900], [500, -700], [1700, 1100]], "
              "\"smooth\": true}, \"sample\": {\"op\": \"carve\", \"input\": \"@hills\", "
              "\"path\": \"@line\", \"width\": 60, \"max_grade\": 6, \"reach\": 300}}}",
};
