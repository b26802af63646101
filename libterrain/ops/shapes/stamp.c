// The input is evaluated once for each layer of overlap, at positions moved into the frame of the
// stamp that covers each sample. So the cost does not grow with the number of stamps.
#include "ops/launch.h"
#include "ops/shapes/ports.h"
#include "ops/shapes/random.h"
#include "ops/shapes/stroke_tree.h"

enum { TREE_SLOT = OP_MOST_PORTS, MOST_LAYERS = 4 };

static void solve_stamp(op_call *call)
{
    shapes sites = op_input_shapes(call, "points");
    const double *scales = node_value_of(call->node, "scale")->numbers;
    double diameter = 2 * op_number(call, "radius"), turns = op_number(call, "rotation") / 360;
    shapes_builder stamps = {0};
    for (size_t i = 0; i < sites.vertex_count; i++) {
        shape_vertex site = sites.vertices[i];
        uint64_t bits = random_bits(call->node->seed, (int64_t)site.id, 0);
        if (site.width == 0) {
            site.width =
                (float)(diameter * (scales[0] + (scales[1] - scales[0]) * random_unit(bits, 0)));
        }
        site.height = (float)(turns * (2 * random_unit(bits, 1) - 1));
        shapes_add(&stamps, site);
    }
    if (stamps.failed) {
        fail_no_memory(op_error(call));
    }
    op_keep_strokes(call, TREE_SLOT, shapes_so_far(&stamps), (stroke_style){.as_points = true});
    shapes_discard(&stamps);
}

static void run_stamp(op_call *call)
{
    op_grid grid = weighing(each_vector(call->domain.window), 60);
    op_argument tree = arg_buffer(op_solution(call)->buffers[TREE_SLOT]);
    if (call->stage) {
        OP_LAUNCH(call, "shapes/stamp", "stamp_positions", grid, arg_positions(call),
                  arg_field(op_positions_output(call)), tree, arg_int(call->stage - 1),
                  arg_setting(call, "radius"));
        return;
    }
    bounds reach = bounds_grow((bounds){0}, 1.001 * op_number(call, "radius"));
    field layers[MOST_LAYERS] = {0};
    for (int layer = 0; layer < op_integer(call, "overlap"); layer++) {
        layers[layer] = op_input_at(call, "input", op_displaced(call, layer + 1, reach));
    }
    OP_LAUNCH(call, "shapes/stamp", "stamp_blend", grid, arg_positions(call),
              arg_field(op_output(call, "output")), tree, arg_field(layers[0]),
              arg_field(layers[1]), arg_field(layers[2]), arg_field(layers[3]),
              arg_setting(call, "overlap"), arg_setting(call, "mode"), arg_setting(call, "radius"),
              arg_setting(call, "fade"));
}

static const op_setting settings[] = {
    OP_INPUT("What to place, drawn around (0, 0) and rising from 0."),
    {"points", OP_SHAPES, .required = true,
     .help = "Where to place it. A point's width, if it has one, is its stamp's diameter."},
    {"radius", OP_NUMBER, "m", 1e-3, 1e7, 250, .help = "How much of the input is used."},
    {"scale", OP_RANGE, NULL, 0.01, 100, .initial_json = "[0.6, 1.2]",
     .help = "Each stamp's size and height are multiplied by a number in this range."},
    {"rotation", OP_NUMBER, "degrees", 0, 180, 180,
     .help = "Each is turned by up to this much, either way."},
    {"fade", OP_NUMBER, NULL, 0, 1, 0.25,
     .help = "The outer share of the radius, over which it eases to 0."},
    {"mode", OP_CHOICE, OP_CHOICES("add", "max", "min"),
     .help = "How stamps that overlap combine."},
    {"overlap", OP_INTEGER, NULL, 1, MOST_LAYERS, 3,
     .help = "How many may cover one spot. Past that, those nearest their own edges are left out."},
    OP_OWN_SEED,
};

const op op_stamp = {
    .name = "stamp",
    .summary = "Places copies of a field at points, each with its own size and turn.",
    .reach = OP_POINT,
    .revision = 1,
    OP_SETTINGS(settings),
    .solve = solve_stamp,
    .run = run_stamp,
    .sample = "{\"nodes\": {\"star\": {\"op\": \"sdf_star\", \"radius\": 250}, "
              "\"peak\": {\"op\": \"sdf_profile\", \"input\": \"@star\", "
              "\"profile\": \"linear\", \"width\": 120, \"height\": 100}, "
              "\"sites\": {\"op\": \"scatter\", \"spacing\": 450}, "
              "\"sample\": {\"op\": \"stamp\", \"input\": \"@peak\", \"points\": \"@sites\"}}}",
};
