// Counts of what the server has done, in Prometheus's text format.
#pragma once

#include "http/exchange.h"

typedef struct metrics metrics;

metrics *metrics_new(void);
void metrics_free(metrics *self);

// `pattern` is a route's, so that no client's text becomes a label.
void metrics_record(metrics *self, const char *pattern, int status, double seconds);

char *metrics_text(service *server);
