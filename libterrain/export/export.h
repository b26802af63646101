// From a graph to files.
#pragma once

#include "graph/graph.h"

#include <terrain/export.h>

// `options->request` is complete, and `area` is its window.
bool export_graph(terrain_context *context, const graph *source, window area,
                  const terrain_export_options *options, terrain_error **error);
