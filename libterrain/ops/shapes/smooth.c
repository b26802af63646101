#include "ops/shapes/reshape.h"

#include <stdlib.h>

enum { STEPS_A_RADIUS = 8 };

static bool smooth_path(const op_call *call, polyline even, shapes_builder *to)
{
    (void)call;
    double *xs = malloc(2 * even.count * sizeof *xs);
    if (!xs) {
        return false;
    }
    double *ys = xs + even.count;
    for (size_t i = 0; i < even.count; i++) {
        xs[i] = even.vertices[i].x;
        ys[i] = even.vertices[i].y;
    }
    bool smoothed = series_smooth(xs, even.count, even.closed, STEPS_A_RADIUS / 2.0) &&
                    series_smooth(ys, even.count, even.closed, STEPS_A_RADIUS / 2.0);
    for (size_t i = 0; smoothed && i < even.count; i++) {
        shape_vertex vertex = even.vertices[i];
        vertex.x = xs[i];
        vertex.y = ys[i];
        shapes_add(to, vertex);
    }
    free(xs);
    return smoothed;
}

static void solve_smooth(op_call *call)
{
    reshape_paths(call, "radius", op_number(call, "radius") / STEPS_A_RADIUS, smooth_path);
}

static const op_setting smooth_settings[] = {
    RESHAPE_INPUT,
    {"radius", OP_NUMBER, "m", 0.1, 1e6, 100,
     .help = "How far along the path a corner is spread, each way."},
};

const op op_path_smooth = {
    .name = "path_smooth",
    .summary = "Rounds the corners of paths.",
    .reach = OP_POINT,
    .revision = 1,
    OP_SETTINGS(smooth_settings),
    OP_PORTS(reshape_ports),
    .solve = solve_smooth,
    .sample = "{\"nodes\": {\"line\": {\"op\": \"path\", \"points\": [[-1700, -1200], [-600, "
              "900], [500, -700], [1700, 1100]]}, \"sample\": {\"op\": \"path_smooth\", "
              "\"input\": \"@line\", \"radius\": 600}}}",
};
