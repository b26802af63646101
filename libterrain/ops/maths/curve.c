#include "ops/launch.h"

// Each sample passes every point below it.
enum { MOST_POINTS = 1024 };

static const op_setting settings[] = {
    OP_INPUT("The field to reshape."),
    {"points", OP_CURVE, .initial_json = "[[-400, -100], [0, 0], [200, 60], [400, 400]]",
     .help =
         "Up to 1,024 pairs of a value and what it becomes. The curve is level beyond its ends."},
    {"smooth", OP_BOOLEAN, .initial = 1,
     .help = "Bends through the points, never overshooting, instead of joining them with lines."},
};

static bool curve_load(node *self, const node_loader *loader, terrain_error **error)
{
    (void)loader;
    size_t count = node_value_of(self, "points")->row_count;
    return count <= MOST_POINTS ||
           node_fail(self, "points", error, TERRAIN_OVER_LIMIT,
                     "has %zu points, and the limit is %d", count, MOST_POINTS);
}

static void curve_run(op_call *call)
{
    op_argument points[2];
    op_setting_argument(call, "points", points);
    double count = (double)node_value_of(call->node, "points")->row_count;
    OP_LAUNCH(call, "maths/levels", "op_curve",
              weighing(each_vector(call->domain.window), count / 2),
              arg_field(op_output(call, "output")), arg_setting(call, "input"), points[0],
              points[1], arg_setting(call, "smooth"));
}

const op op_curve = {
    .name = "curve",
    .summary = "Reshapes values along a curve.",
    .frozen = true,
    .revision = 1,
    OP_SETTINGS(settings),
    .load = curve_load,
    .run = curve_run,
};
