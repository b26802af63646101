#include "ops/launch.h"

#define REPLACEMENT(name)                                                                          \
    {                                                                                              \
        name, OP_FIELD, NULL, 0, 1, .optional = true,                                              \
                                    .help = "Replaces " name ". Without it, the input's stays."    \
    }
#define CHANNEL(name)                                                                              \
    {                                                                                              \
        name, OP_FIELD, NULL, 0, 1, .help = "The output's " name ", as it is stored."              \
    }

static const op_setting settings[] = {
    {"input", OP_COLORS, .initial_json = "\"#000000\"", .help = "A colour to unpack or change."},
    REPLACEMENT("red"),
    REPLACEMENT("green"),
    REPLACEMENT("blue"),
    REPLACEMENT("alpha"),
};

static const op_port ports[] = {
    {"output", OP_COLORS, NULL, 0, 1, .help = "The channels together, with no change of curve."},
    CHANNEL("red"),
    CHANNEL("green"),
    CHANNEL("blue"),
    CHANNEL("alpha"),
};

static void run(op_call *call)
{
    op_argument arguments[COUNT_OF(ports) + COUNT_OF(settings) + 2];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(ports); i++) {
        arguments[count++] = arg_field(op_output(call, ports[i].name));
    }
    int given = 0;
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        count += op_setting_argument(call, settings[i].name, arguments + count);
        given |= call->node->values[i].given << i;
    }
    arguments[count++] = arg_int(given >> 1);
    op_launch(call, "color/channels", "channels", weighing(each_vector(call->domain.window), 4),
              arguments, count);
}

const op op_channels = {
    .name = "channels",
    .summary = "Packs four fields into a colour, or unpacks one.",
    .reach = OP_POINT,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .run = run,
    .sample =
        "{\"nodes\": {\"red\": {\"op\": \"noise\", \"amplitude\": 2, \"wavelength\": 1500},"
        " \"green\": {\"op\": \"noise\", \"amplitude\": 2, \"wavelength\": 1500, \"seed\": 1},"
        " \"sample\": {\"op\": \"channels\", \"red\": \"@red\", \"green\": \"@green\","
        " \"blue\": 0.3}}}",
};
