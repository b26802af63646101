// How much of the sky and of the sun the ground within a distance leaves in view, from 0 to 1.
#pragma once

#include "ops/call.h"

// In degrees. `softness` is the width of its disc.
typedef struct {
    double azimuth, altitude, softness;
} sun;

// The window that `heights` must have for results on `area`.
window horizon_source(window area, double distance);

field horizon_sky_view(op_call *call, field heights, window area, double distance);
field horizon_sun_view(op_call *call, field heights, window area, double distance, sun light);
