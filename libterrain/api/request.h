// From a caller's request to a window.
#pragma once

#include "graph/graph.h"

#include <terrain/evaluate.h>

// Fails if the window is past the limits on spacing, coordinates or samples.
bool request_window(const terrain_request *request, const graph *source, window *area,
                    terrain_error **error);
