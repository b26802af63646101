#include "ops/shapes/random.h"
#include "ops/shapes/reshape.h"

#include <math.h>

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
    RESHAPE_INPUT,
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
    OP_PORTS(reshape_ports),
    .solve = solve_roughen,
    .sample = "{\"nodes\": {\"coast\": {\"op\": \"path\", \"closed\": true, \"smooth\": true, "
              "\"points\": [[-1500, -300], [-700, 1300], [200, 600], [1400, 900], [1000, -1100], "
              "[-300, -900]]}, \"sample\": {\"op\": \"path_roughen\", \"input\": \"@coast\"}}}",
};
