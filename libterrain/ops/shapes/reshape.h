// Paths from paths. Each is resampled evenly and its vertices are then moved; ends stay put.
#pragma once

#include "ops/shapes/polyline.h"
#include "ops/shapes/ports.h"

// Adds the vertices of one new path. False if there is no memory.
typedef bool reshaper(const op_call *call, polyline even, shapes_builder *to);

// A whole `solve`. `step` is in metres, and follows from the setting that an error should name.
void reshape_paths(op_call *call, const char *step_setting, double step, reshaper *reshape);

#define RESHAPE_INPUT                                                                              \
    {                                                                                              \
        "input", OP_SHAPES, .required = true, .help = "The paths to change."                       \
    }

extern const op_port reshape_ports[1];
