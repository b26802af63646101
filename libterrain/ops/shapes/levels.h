// The heights of a road or a river along its course.
#pragma once

#include "ops/shapes/polyline.h"

typedef struct {
    // Evenly spaced. Each comes with the height that it would like, or NaN, and gets its level.
    shape_vertex *vertices;
    size_t count;
    bool closed;
    // Where a road must keep that height, as it must at its ends.
    const bool *is_pinned;
} course;

// No stretch is steeper than `grade`, a rise over a run. `miss` is raised to the most by which that
// made it leave a pinned height. False if there is no memory.
bool level_road(course road, double grade, double smoothing, double *miss);

// It falls all the way from its higher end, which becomes its first. False if there is no memory.
bool level_river(course river, double smoothing);
