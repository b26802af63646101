// Who may ask: the Host, Origin and token checks, and the headers that tell a browser so.
#pragma once

#include "http/exchange.h"

// A page elsewhere can point a name of its own at this machine, but not send one of ours as Host.
bool access_check_host(exchange *self);

// `target` is the route asked for, or NULL if there is none.
bool access_check_origin(exchange *self, const route *target);
bool access_check_token(exchange *self);

void access_add_headers(exchange *self);
bool access_reply_preflight(exchange *self);

// The URL of `tail` under one graph (ACCESS_TILES) or one job (ACCESS_JOB). If the server has a
// token, it carries the key that opens them.
char *access_keyed_url(const exchange *self, access_rule rule, const digest *id, const char *tail);
