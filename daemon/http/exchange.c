#include "http/exchange.h"

#include "store/disk.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

const char *exchange_header(const exchange *self, const char *name)
{
    return MHD_lookup_connection_value(self->connection, MHD_HEADER_KIND, name);
}

int exchange_socket(const exchange *self)
{
    return MHD_get_connection_info(self->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

bool exchange_client_left(const exchange *self)
{
    struct pollfd watch = {exchange_socket(self), POLLRDHUP};
    return poll(&watch, 1, 0) > 0;
}

char *exchange_base_url(const exchange *self)
{
    const char *public_url = self->service->engine.settings->public_url;
    return public_url ? text_format("%s", public_url)
                      : text_format("http://%s", exchange_header(self, "Host"));
}

bool reply_with(exchange *self, int status, struct MHD_Response *response, uint64_t bytes)
{
    self->status = status;
    self->response = must_have(response);
    self->response_bytes = bytes;
    return true;
}

bool reply_empty(exchange *self, int status)
{
    return reply_with(self, status, MHD_create_response_from_buffer(0, "", MHD_RESPMEM_PERSISTENT),
                      0);
}

bool reply_bytes(exchange *self, int status, const char *type, const void *bytes, size_t count)
{
    reply_with(self, status,
               MHD_create_response_from_buffer(count, (void *)bytes, MHD_RESPMEM_MUST_COPY), count);
    reply_header(self, "Content-Type", type);
    return true;
}

bool reply_json(exchange *self, int status, json_t *value)
{
    SCOPED char *text = must_have(json_dumps(value, 0));
    SCOPED char *line = text_format("%s\n", text);
    json_decref(value);
    const char *type = status < 400 ? "application/json" : "application/problem+json";
    return reply_bytes(self, status, type, line, strlen(line));
}

bool reply_stored_file(exchange *self, const char *folder, const char *type, const char *manner)
{
    SCOPED char *path = disk_only_file(folder);
    int file = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0) {
        return store_report_failure(&self->problem);
    }
    off_t length = lseek(file, 0, SEEK_END);
    reply_with(self, 200, MHD_create_response_from_fd64(length, file), length);
    SCOPED char *name = text_escape(strrchr(path, '/') + 1, "-._");
    SCOPED char *disposition =
        text_format("%s; filename=\"%s\"; filename*=UTF-8''%s", manner, name, name);
    reply_header(self, "Content-Type", type);
    reply_header(self, "Content-Disposition", disposition);
    return true;
}

void reply_header(exchange *self, const char *name, const char *value)
{
    MHD_add_response_header(self->response, name, value);
}

void reply_tag(exchange *self, const char *tag)
{
    SCOPED char *quoted = text_format("\"%s\"", tag);
    reply_header(self, "ETag", quoted);
    // A graph's files and the operators can change under one URL, so clients must ask each time.
    reply_header(self, "Cache-Control", "no-cache");
}

bool reply_if_unchanged(exchange *self, const char *tag)
{
    const char *held = exchange_header(self, "If-None-Match");
    if (!held || !strstr(held, tag)) {
        return false;
    }
    reply_empty(self, 304);
    reply_tag(self, tag);
    return true;
}
