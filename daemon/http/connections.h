// Deadlines for open connections. libmicrohttpd's own timeout measures only silence, so a client
// that sends a byte now and then could hold a connection for ever.
#pragma once

#include <microhttpd.h>

typedef struct connections connections;

connections *connections_new(void);
void connections_free(connections *self);

void connections_add(connections *self, struct MHD_Connection *connection, void **handle,
                     double seconds);
void connections_remove(connections *self, void *handle);
size_t connections_count(connections *self);

// The connection is cut `seconds` from now, unless this is called again. INFINITY means never.
void connection_set_deadline(struct MHD_Connection *connection, double seconds);

void connections_cut_overdue(connections *self);
