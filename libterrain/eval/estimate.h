// What a request would cost, worked out without a device.
#pragma once

#include "graph/graph.h"

typedef struct {
    double bytes, work;
    const node *costliest;
} estimate;

// It also finds what only planning can: a missing warp limit, a world too large to solve.
bool estimate_request(const graph *source, const node_link *links, size_t count, window area,
                      estimate *result, terrain_error **error);
