// What follows from how steep a hillside is, and whether it bulges or is hollow.
#include "base/maths.h"
#include "ops/filters/smoothing.h"
#include "ops/launch.h"

static const op_setting cliff_settings[] = {
    OP_INPUT("Heights."),
    {"height", OP_FIELD, "m", 0, 1e6, 60, .help = "Of a full face."},
    {"angle", OP_NUMBER, "degrees", 1, 89, 20,
     .help = "Hillsides this steep get the full face, and those with half the gradient none."},
    {"radius", OP_NUMBER, "m", 0, 1e5, 500, .help = "About the distance between faces."},
    OP_MASK,
};

static void cliff_run(op_call *call)
{
    window area = call->domain.window;
    double radius = op_number(call, "radius");
    field form = smoothed_input(call, "input", area, radius / 2);
    field average = smoothed_input(call, "input", window_grow(area, 1, 1), radius);
    OP_LAUNCH(call, "filters/hillside", "cliff", weighing(each_vector(area), 4),
              arg_field(op_output(call, "output")), arg_setting(call, "input"), arg_field(form),
              arg_field(average), arg_setting(call, "height"), arg_setting(call, "mask"),
              arg_spacing(area), arg_float(tan_degrees(op_number(call, "angle"))));
}

const op op_cliff = {
    .name = "cliff",
    .summary = "Breaks steep hillsides into rock faces, where they turn from hollow to bulging.",
    .reach = OP_LOCAL,
    .revision = 1,
    OP_SETTINGS(cliff_settings),
    .run = cliff_run,
    .sample = "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"amplitude\": 700, \"gain\": 0.4},"
              "\"sample\": {\"op\": \"cliff\", \"input\": \"@hills\"}}}",
};

static const op_setting soil_settings[] = {
    OP_INPUT("Heights."),
    {"angle", OP_NUMBER, "degrees", 1, 89, 45, .help = "An even slope this steep is bare."},
    {"radius", OP_NUMBER, "m", 1, 1e5, 200, .help = "Size of the spurs and hollows that count."},
    {"creep", OP_NUMBER, NULL, 0, 100, 8,
     .help = "Moves soil into hollows: a knoll that stands `radius` / `creep` above its "
             "surroundings is bare."},
    OP_MASK,
};

static const op_port soil_ports[] = {
    {"output", OP_FIELD, NULL, 0, 1, .help = "1 is deep soil, and 0 bare rock."},
};

static void soil_run(op_call *call)
{
    window area = call->domain.window;
    double radius = op_number(call, "radius");
    field average = smoothed_input(call, "input", area, radius);
    field heights = op_input_on(call, "input", window_grow(area, 1, 1));
    OP_LAUNCH(call, "filters/hillside", "soil", weighing(each_vector(area), 4),
              arg_field(op_output(call, "output")), arg_field(heights), arg_field(average),
              arg_setting(call, "mask"), arg_spacing(area),
              arg_float(tan_degrees(op_number(call, "angle"))),
              arg_float(op_number(call, "creep") / radius));
}

const op op_soil = {
    .name = "soil",
    .summary = "Where weathered soil stays: on gentle ground and in hollows.",
    .reach = OP_LOCAL,
    .revision = 1,
    OP_SETTINGS(soil_settings),
    OP_PORTS(soil_ports),
    .run = soil_run,
};
