// Geometry of one line or ring, on the host.
#pragma once

#include "io/shapes.h"

typedef struct {
    const shape_vertex *vertices;
    size_t count;
    bool closed;
} polyline;

polyline polyline_of(shapes all, size_t part);
size_t polyline_segments(polyline line);
// Index `count` is a ring's first vertex again.
shape_vertex polyline_vertex(polyline line, size_t index);
double polyline_length(polyline line);
// Positive if it winds anticlockwise.
double polyline_area(polyline line);

// These three add vertices to the builder's current part, and keep an open line's ends.
void polyline_copy(polyline line, shapes_builder *to);
// `steps` equal steps along the line.
void polyline_resample(polyline line, size_t steps, shapes_builder *to);
// Its own vertices, and enough between them that no segment is longer than `longest`.
void polyline_subdivide(polyline line, double longest, shapes_builder *to);

double vertex_distance(shape_vertex a, shape_vertex b);
shape_vertex vertex_between(shape_vertex a, shape_vertex b, double fraction);

// Blurs values by nearly a Gaussian of `sigma` samples. An open run keeps its ends, and no step
// between neighbours grows. False if there is no memory.
bool series_smooth(double *values, size_t count, bool closed, double sigma);
