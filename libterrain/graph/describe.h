// Operators and graphs as JSON, for people and tools. Each result is a new reference, or NULL if
// there is no memory.
#pragma once

#include "graph/graph.h"

// Every operator and landform.
json_t *catalogue_json(void);
// `outer` holds the definitions of subgraphs that it may use, and may be NULL.
json_t *catalogue_entry_of_subgraph(const char *name, const char *family, const json_t *source,
                                    const json_t *outer);
json_t *schema_json(void);
json_t *summary_json(const graph *self);

// A whole number prints without a fraction.
json_t *number_json(double number);
json_t *pair_json(double first, double second);
