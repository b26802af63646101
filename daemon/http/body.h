// Receives a request's body within the limits: a graph into memory, an upload into a draft.
#pragma once

#include "http/exchange.h"

// Refuses a body whose headers show that it is too long, a form or compressed.
bool body_begin(exchange *self);
bool body_append(exchange *self, const char *bytes, size_t count);
void body_discard(exchange *self);

// The name that an upload is stored under.
const char *body_upload_name(const exchange *self);
