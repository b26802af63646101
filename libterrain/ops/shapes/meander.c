#include "base/maths.h"
#include "ops/shapes/random.h"
#include "ops/shapes/reshape.h"

#include <math.h>

enum { LOOP_STEPS = 32 };

// Half a wave of the sine-generated curve of Langbein and Leopold, 1966, whose heading swings as a
// cosine. It is scaled to advance by 1.
typedef struct {
    double ahead[LOOP_STEPS + 1], aside[LOOP_STEPS + 1];
} loop;

static loop loop_of(double angle)
{
    loop shape = {0};
    for (int i = 0; i < LOOP_STEPS; i++) {
        double heading = angle * cos_degrees(180 * (i + 0.5) / LOOP_STEPS);
        shape.ahead[i + 1] = shape.ahead[i] + cos_degrees(heading);
        shape.aside[i + 1] = shape.aside[i] + sin_degrees(heading);
    }
    for (int i = 0; i <= LOOP_STEPS; i++) {
        shape.aside[i] /= shape.ahead[LOOP_STEPS];
        shape.ahead[i] /= shape.ahead[LOOP_STEPS];
    }
    return shape;
}

// `index` may be fractional, and lie beyond the ends.
static shape_vertex vertex_near(polyline even, double index)
{
    double segments = (double)polyline_segments(even);
    if (even.closed) {
        index -= segments * floor(index / segments);
    }
    double segment = fmin(fmax(floor(index), 0), segments - 1);
    return vertex_between(even.vertices[(size_t)segment],
                          polyline_vertex(even, (size_t)segment + 1),
                          fmin(fmax(index - segment, 0), 1));
}

// The path's direction is taken over a whole loop, so that its corners do not tear the meanders.
static shape_vertex vertex_beside(polyline even, double index, double aside)
{
    shape_vertex vertex = vertex_near(even, index);
    shape_vertex behind = vertex_near(even, index - LOOP_STEPS),
                 ahead = vertex_near(even, index + LOOP_STEPS);
    double scale = aside / fmax(vertex_distance(behind, ahead), 1e-9);
    vertex.x -= (ahead.y - behind.y) * scale;
    vertex.y += (ahead.x - behind.x) * scale;
    return vertex;
}

static uint64_t loop_bits(const op_call *call, polyline even, int64_t index)
{
    int64_t path = llrint(even.vertices->x) * 65537 + llrint(even.vertices->y);
    return random_bits(call->node->seed, path, index);
}

static double loop_share(const op_call *call, polyline even, int64_t index)
{
    return 1 + op_number(call, "variation") * 0.7 *
                   (2 * random_unit(loop_bits(call, even, index), 0) - 1);
}

static bool meander_path(const op_call *call, polyline even, shapes_builder *to)
{
    loop shape = loop_of(op_number(call, "angle"));
    double segments = (double)polyline_segments(even), step = polyline_length(even) / segments;
    int64_t loops = 2 * greater(llrint(segments / (2 * LOOP_STEPS)), 1);
    double shares = 0, start = 0;
    for (int64_t i = 0; i < loops; i++) {
        shares += loop_share(call, even, i);
    }
    for (int64_t i = 0; i < loops; i++) {
        double span = segments * loop_share(call, even, i) / shares;
        double side = (i + (int64_t)(loop_bits(call, even, -1) & 1)) % 2 ? -step : step;
        for (int k = 0; k < LOOP_STEPS; k++) {
            shapes_add(to, vertex_beside(even, start + span * shape.ahead[k],
                                         side * span * shape.aside[k]));
        }
        start += span;
    }
    if (!even.closed) {
        shapes_add(to, even.vertices[even.count - 1]);
    }
    return true;
}

static void solve_meander(op_call *call)
{
    reshape_paths(call, "wavelength", op_number(call, "wavelength") / (2 * LOOP_STEPS),
                  meander_path);
}

static const op_setting meander_settings[] = {
    RESHAPE_INPUT,
    {"wavelength", OP_NUMBER, "m", 1, 1e7, 600,
     .help = "Distance down the valley of a bend to each side; in nature 10 to 14 river widths."},
    {"angle", OP_NUMBER, "degrees", 0, 110, 80,
     .help = "How far the course turns from the path. Past 90 it doubles back."},
    {"variation", OP_NUMBER, NULL, 0, 1, 0.7, .help = "How much the bends differ in size."},
    OP_OWN_SEED,
};

const op op_path_meander = {
    .name = "path_meander",
    .summary = "Winds paths as a lowland river winds.",
    .reach = OP_POINT,
    .revision = 1,
    OP_SETTINGS(meander_settings),
    OP_PORTS(reshape_ports),
    .solve = solve_meander,
    .sample = "{\"nodes\": {\"line\": {\"op\": \"path\", \"points\": [[-1800, -700], [1800, "
              "700]]}, \"sample\": {\"op\": \"path_meander\", \"input\": \"@line\"}}}",
};
