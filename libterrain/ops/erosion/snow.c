// Snow falls above a line, melts where it faces the sun, and then slides and drifts. It moves one
// cell a step, on cells that follow from `distance` unless the request's own are coarser.
#include "base/maths.h"
#include "ops/launch.h"
#include "ops/sampling.h"

#include <math.h>

enum { FEWEST_FINE_STEPS = 24 };

static const op_setting settings[] = {
    OP_INPUT("Heights that the snow falls on."),
    {"depth", OP_FIELD, "m", 0, 1000, 4, .help = "How much falls."},
    {"snow_line", OP_FIELD, "m", .help = "The height at which half of it lies on level ground."},
    {"transition", OP_NUMBER, "m", 1, 1e4, 200, .help = "The band of heights over which it thins."},
    {"melt", OP_NUMBER, "m", 0, 1e4, 400,
     .help = "How much higher the line would be on a wall that faces the sun."},
    {"sun", OP_NUMBER, "degrees", 0, 360, 180, .help = "The bearing of the midday sun."},
    {"angle", OP_NUMBER, "degrees", 0, 89, 35, .help = "Snow slides off steeper ground."},
    {"distance", OP_NUMBER, "m", 1, 1e4, 200, .help = "The farthest that it slides."},
    OP_MASK,
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "The heights with their snow."},
    {"depth", OP_FIELD, "m", .help = "The depth of the snow.", .interpolation = OP_LINEAR},
    {"cover", OP_FIELD, NULL, 0, 1, .help = "1 where snow hides the ground.",
     .interpolation = OP_LINEAR},
};

static field fallen_snow(op_call *call, field ground, window area)
{
    double sun = op_number(call, "sun");
    double melt = op_number(call, "melt");
    field snow = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/snow", "snow_fall", weighing(each_vector(area), 4), arg_field(snow),
              arg_field(ground), arg_field(op_input_on(call, "depth", area)),
              arg_field(op_input_on(call, "snow_line", area)), arg_spacing(area),
              arg_float2(melt * sin_degrees(sun), melt * cos_degrees(sun)),
              arg_setting(call, "transition"));
    return snow;
}

// Each step leaves out the outermost samples, which lack neighbours.
static field settled_snow(op_call *call, window area, int steps)
{
    window wide = window_grow(area, steps, steps);
    field ground = op_input_on(call, "input", window_grow(wide, 1, 1));
    field snow = fallen_snow(call, ground, wide);
    field spares[] = {op_scratch(call, wide), snow};
    for (int step = 0; step < steps; step++) {
        field next = spares[step % 2];
        next.window = window_grow(snow.window, -1, -1);
        OP_LAUNCH(call, "erosion/snow", "snow_slide", weighing(each_vector(next.window), 4),
                  arg_field(next), arg_field(snow), arg_field(field_crop(ground, snow.window)),
                  arg_spacing(area), arg_float(tan_degrees(op_number(call, "angle"))));
        snow = next;
    }
    return snow;
}

static void snow_run(op_call *call)
{
    window area = call->domain.window;
    double distance = op_number(call, "distance");
    lattice own = lattice_of_level(level_at_most(distance / FEWEST_FINE_STEPS));
    bool is_direct = lattice_spacing(area.lattice) >= lattice_spacing(own);
    window worked = is_direct ? area : window_covering(own, window_bounds(area), 1);
    field snow = settled_snow(call, worked, (int)(distance / lattice_spacing(worked.lattice)));
    OP_LAUNCH(call, "erosion/snow", "snow_ports", each_vector(area),
              arg_field(op_output(call, "output")), arg_field(op_output(call, "depth")),
              arg_field(op_output(call, "cover")), arg_setting(call, "input"),
              arg_field(is_direct ? snow : op_resample_on(call, snow, OP_CUBIC, area)),
              arg_setting(call, "depth"), arg_setting(call, "mask"));
}

const op op_snow = {
    .name = "snow",
    .summary = "Lays snow that melts in the sun, slides off steep ground and drifts into hollows.",
    .reach = OP_LOCAL,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .run = snow_run,
    .sample = "{\"nodes\": {\"crags\": {\"op\": \"noise\", \"fractal\": \"ridged\", "
              "\"wavelength\": 2400, \"amplitude\": 700}, \"sample\": {\"op\": \"snow\", "
              "\"input\": \"@crags\", \"snow_line\": 350, \"depth\": 10}}}",
};
