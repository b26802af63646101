// Tilted beds of rock, each a soft slope under a hard cap.
#include "base/maths.h"
#include "ops/erosion/grain.h"

static const op_setting settings[] = {
    OP_INPUT("Heights that cut through the beds."),
    {"thickness", OP_NUMBER, "m", 0.1, 1e4, 60, .help = "Of an average bed, measured upright."},
    {"variation", OP_NUMBER, NULL, 0, 1, 0.7, .help = "How much the beds differ."},
    {"dip", OP_NUMBER, "degrees", 0, 80, 3, .help = "How steeply the beds tilt."},
    {"direction", OP_NUMBER, "degrees", 0, 360, 120, .help = "The bearing that they sink towards."},
    {"fold", OP_FIELD, "m", .help = "Lifts the beds; noise here bends them."},
    {"strength", OP_FIELD, NULL, 0, 1, 0.85,
     .help = "0 leaves the heights alone, and 1 makes level benches between the cliffs."},
    OP_MASK,
    OP_OWN_SEED,
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "Heights with benches and cliffs."},
    {"hardness", OP_FIELD, NULL, 0, 1, .help = "For erode: 0.3 in soft rock, and up to 1 in caps."},
    {"bed", OP_FIELD, NULL, 0, 1, .help = "A random value for each bed, to colour it by."},
    DEPTH_PORT("wear", "The depth of rock that was removed."),
    DEPTH_PORT("sediment", "The depth of scree under the cliffs."),
    DEPTH_PORT("lost", "The part of the wear that was washed away."),
};

static void strata_run(op_call *call)
{
    double beds_a_metre = tan_degrees(op_number(call, "dip")) / op_number(call, "thickness");
    double direction = op_number(call, "direction");
    OP_LAUNCH(call, "erosion/strata", "expose_beds", weighing(each_vector(call->domain.window), 6),
              arg_positions(call), arg_field(op_output(call, "output")),
              arg_field(op_output(call, "hardness")), arg_field(op_output(call, "bed")),
              arg_field(op_output(call, "wear")), arg_field(op_output(call, "sediment")),
              arg_field(op_output(call, "lost")), arg_setting(call, "input"),
              arg_setting(call, "fold"), arg_setting(call, "strength"), arg_setting(call, "mask"),
              arg_long2(coordinate_from_metres(beds_a_metre * sin_degrees(direction)),
                        coordinate_from_metres(beds_a_metre * cos_degrees(direction))),
              arg_setting(call, "thickness"),
              arg_float(op_number(call, "thickness") * cos_degrees(op_number(call, "dip"))),
              arg_setting(call, "variation"), arg_setting(call, "seed"));
}

const op op_strata = {
    .name = "strata",
    .summary = "Exposes tilted beds of hard and soft rock as cliffs and benches.",
    .reach = OP_POINT,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .run = strata_run,
    .sample = "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 2400, \"gain\": 0.42, "
              "\"amplitude\": 350}, \"sample\": {\"op\": \"strata\", \"input\": \"@hills\"}}}",
};
