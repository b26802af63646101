#include "ops/call.h"

static const op_setting settings[] = {
    {"a", OP_FIELD, .required = true, .help = "The first choice."},
    {"b", OP_FIELD, .help = "The second."},
    {"c", OP_FIELD, .help = "The third."},
    {"d", OP_FIELD, .help = "The fourth."},
    {"index", OP_INTEGER, NULL, 0, 3, 0,
     .help = "Which one to pass on, from 0; usually a parameter."},
};

static void switch_run(op_call *call)
{
    op_give(call, "output", op_input(call, settings[op_integer(call, "index")].name));
}

const op op_switch = {
    .name = "switch",
    .summary = "Passes on one of its inputs.",
    .frozen = true,
    .revision = 1,
    OP_SETTINGS(settings),
    .run = switch_run,
};
