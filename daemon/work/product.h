// A rendered file in memory.
#pragma once

#include "core/warming.h"
#include "work/build.h"

typedef struct {
    buffer body;
    // Response headers, as an object of strings.
    json_t *headers;
} product;

// What one kind of render does. `detail` is the kind's own description of the request.
typedef struct {
    // Runs before the render is queued: plans it and reserves room for `body`.
    bool (*admit)(build *source, const void *detail, product *result, json_t **problem);
    // Runs on a worker. `source->request.observer` follows it.
    bool (*make)(build *source, const void *detail, product *result, json_t **problem);
    size_t detail_size;
} render_kind;

// One output in any format that the library writes. It has no detail.
extern const render_kind file_render;

void product_set_header(product *self, const char *name, const char *format, ...) PRINTF_LIKE(3);
// Takes from the end of `warnings` those that do not fit in a header.
void product_set_warnings(product *self, json_t *warnings);

typedef struct {
    buffer *body;
    json_t **problem;
    warming pages;
} product_sink;

// A write function for the library, whose `user` is a product_sink.
bool product_append(void *user, const void *bytes, size_t count);
// Appends to `body` the file that `options` describe.
bool product_export(const build *source, terrain_export_options options, buffer *body,
                    json_t **problem);
