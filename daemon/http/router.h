// From a request's method, path and query to a route.
#pragma once

#include "http/exchange.h"

// Sets the exchange's route, id and segments if one of `routes`, which end with a zeroed one,
// fits. Returns whether one does.
bool router_match(exchange *self, const route *routes, const char *method);

// The methods that the path has, for an Allow header. Empty if the path is unknown.
char *router_methods(const route *routes, const char *path);

// Fills the exchange's query, refusing names that its route does not have.
bool router_read_query(exchange *self);
