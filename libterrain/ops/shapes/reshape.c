// Paths from paths. Each is resampled evenly and its vertices are then moved; ends stay put.
#include "base/maths.h"
#include "ops/shapes/polyline.h"
#include "ops/shapes/ports.h"
#include "ops/shapes/random.h"

#include <math.h>
#include <stdlib.h>

// Adds the vertices of one new path. False if there is no memory.
typedef bool reshaper(const op_call *call, polyline even, shapes_builder *to);

static void add_unchanged(polyline line, shapes_builder *to)
{
    for (size_t i = 0; i < line.count; i++) {
        shapes_add(to, line.vertices[i]);
    }
}

static void reshape_paths(op_call *call, const char *step_setting, double step, reshaper *reshape)
{
    shapes source = op_input_shapes(call, "input");
    if (!op_can_divide(call, step_setting, source, step)) {
        return;
    }
    shapes_builder result = {0};
    for (size_t part = 0; part < source.part_count && !result.failed; part++) {
        polyline line = polyline_of(source, part);
        double length = source.parts[part].kind == SHAPE_POINTS ? 0 : polyline_length(line);
        shapes_begin(&result, source.parts[part].kind);
        if (length <= 2 * step) {
            add_unchanged(line, &result);
            continue;
        }
        shapes_builder even = {0};
        polyline_resample(line, (size_t)ceil(length / step), &even);
        line = (polyline){even.vertices.items, even.vertices.count, line.closed};
        result.failed |= even.failed || !reshape(call, line, &result);
        shapes_discard(&even);
    }
    op_keep_shapes(call, 0, &result);
}

#define INPUT                                                                                      \
    {                                                                                              \
        "input", OP_SHAPES, .required = true, .help = "The paths to change."                       \
    }

static const op_port ports[] = {{"path", OP_SHAPES, .help = "The new paths."}};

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
    INPUT,
    {"radius", OP_NUMBER, "m", 0.1, 1e6, 100,
     .help = "How far along the path a corner is spread, each way."},
};

const op op_path_smooth = {
    .name = "path_smooth",
    .summary = "Rounds the corners of paths.",
    .reach = OP_POINT,
    .revision = 1,
    OP_SETTINGS(smooth_settings),
    OP_PORTS(ports),
    .solve = solve_smooth,
    .sample = "{\"nodes\": {\"line\": {\"op\": \"path\", \"points\": [[-1700, -1200], [-600, "
              "900], [500, -700], [1700, 1100]]}, \"sample\": {\"op\": \"path_smooth\", "
              "\"input\": \"@line\", \"radius\": 600}}}",
};

static double eased(double t)
{
    t = fmin(fmax(t, 0), 1);
    return t * t * (3 - 2 * t);
}

// Adds one octave of value noise, from -amplitude to amplitude on each axis.
static void add_drift(uint64_t seed, double x, double y, double amplitude, double drift[2])
{
    double column = floor(x), row = floor(y), east = eased(x - column), north = eased(y - row);
    for (int corner = 0; corner < 4; corner++) {
        uint64_t bits = random_bits(seed, (int64_t)column + corner % 2, (int64_t)row + corner / 2);
        double weight = (corner % 2 ? east : 1 - east) * (corner / 2 ? north : 1 - north);
        for (int axis = 0; axis < 2; axis++) {
            drift[axis] += amplitude * weight * (2 * random_unit(bits, axis) - 1);
        }
    }
}

// Each octave bends the plane that the one before left, rather than adding to it. A gentle bend
// folds nothing, so outlines do not cross themselves or their neighbours.
static bool roughen_path(const op_call *call, polyline even, shapes_builder *to)
{
    double step = polyline_length(even) / (double)polyline_segments(even);
    double coarsest = op_number(call, "wavelength"), gain = op_number(call, "gain");
    double largest = op_number(call, "amplitude");
    int octaves = op_integer(call, "octaves");
    for (size_t i = 0; i < even.count; i++) {
        shape_vertex vertex = even.vertices[i];
        double from_end =
            even.closed ? INFINITY : step * fmin((double)i, (double)(even.count - 1 - i));
        double cell = coarsest / 2, amplitude = largest;
        for (int octave = 0; octave < octaves; octave++) {
            double drift[2] = {0, 0};
            add_drift((uint64_t)call->node->seed << 8 | (uint64_t)octave, vertex.x / cell + 0.37,
                      vertex.y / cell + 0.61, amplitude * eased(from_end / cell), drift);
            vertex.x += drift[0];
            vertex.y += drift[1];
            cell /= 2;
            amplitude *= gain;
        }
        shapes_add(to, vertex);
    }
    return true;
}

static void solve_roughen(op_call *call)
{
    double finest = ldexp(op_number(call, "wavelength"), 1 - op_integer(call, "octaves"));
    reshape_paths(call, "wavelength", finest / 8, roughen_path);
}

static const op_setting roughen_settings[] = {
    INPUT,
    {"amplitude", OP_NUMBER, "m", 0, 1e6, 150,
     .help = "How far the largest bends reach. Under a sixth of the wavelength, paths seldom cross "
             "themselves."},
    {"wavelength", OP_NUMBER, "m", 1, 1e7, 1000, .help = "Length of the largest bends."},
    {"octaves", OP_INTEGER, NULL, 1, 12, 6,
     .help = "Layers of bends, each half as long as the last."},
    {"gain", OP_NUMBER, NULL, 0, 1, 0.5,
     .help = "Each layer's amplitude, as a share of the last's."},
    OP_OWN_SEED,
};

const op op_path_roughen = {
    .name = "path_roughen",
    .summary = "Gives paths the fractal edge of a coast or a ridge.",
    .reach = OP_POINT,
    .revision = 1,
    OP_SETTINGS(roughen_settings),
    OP_PORTS(ports),
    .solve = solve_roughen,
    .sample = "{\"nodes\": {\"coast\": {\"op\": \"path\", \"closed\": true, \"smooth\": true, "
              "\"points\": [[-1500, -300], [-700, 1300], [200, 600], [1400, 900], [1000, -1100], "
              "[-300, -900]]}, \"sample\": {\"op\": \"path_roughen\", \"input\": \"@coast\"}}}",
};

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
    INPUT,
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
    OP_PORTS(ports),
    .solve = solve_meander,
    .sample = "{\"nodes\": {\"line\": {\"op\": \"path\", \"points\": [[-1800, -700], [1800, "
              "700]]}, \"sample\": {\"op\": \"path_meander\", \"input\": \"@line\"}}}",
};
