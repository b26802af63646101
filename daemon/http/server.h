// Listens, and takes each request from its first line to its line in the log.
#pragma once

#include "http/exchange.h"

typedef struct server server;

// `routes` end with a zeroed one. Prints the address once it is listening.
server *server_start(service *provided, const route *routes, json_t **problem);

// Takes no new connections, gives open requests a moment to end, and closes the rest.
void server_stop(server *self);
