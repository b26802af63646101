// Judging a device by what it does: a known-answer test and three short benchmarks.
#pragma once

#include "device/discovery.h"

typedef struct {
    // Operations whose last bits differ from IEEE 754's, as a phrase; empty on an exact device.
    char inexact[160];
    double flops;
    // Floats a second: copied on the device, and read back to the host.
    double copies, reads;
} device_rating;

// Fails, with the reason, if the device is unusable.
bool rate_device(const device_info *info, device_rating *rating, terrain_error **error);

// Samples a second of a typical graph.
double rating_score(const device_rating *rating);
