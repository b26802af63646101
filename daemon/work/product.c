#include "work/product.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

// Proxies refuse responses whose headers pass 4 KiB.
enum { MOST_WARNING_BYTES = 2048, FILE_HEADER_BYTES = 4096 };

void product_set_header(product *self, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_object_set_new(self->headers, name, json_vsprintf(format, arguments));
    va_end(arguments);
}

bool product_append(void *user, const void *bytes, size_t count)
{
    product_sink *into = user;
    warming_stop(&into->pages);
    return buffer_append(into->body, bytes, count, into->problem);
}

bool product_export(const build *source, terrain_export_options options, buffer *body,
                    json_t **problem)
{
    product_sink into = {body, problem};
    options.write = product_append;
    options.user = &into;
    terrain_error *error = NULL;
    warming_start(&into.pages, body);
    bool written = terrain_export(source->engine->context, source->loaded->graph, &options, &error);
    warming_stop(&into.pages);
    return written || problem_from_library(problem, error);
}

void product_set_warnings(product *self, json_t *warnings)
{
    for (; json_array_size(warnings); json_array_remove(warnings, json_array_size(warnings) - 1)) {
        SCOPED char *text = must_have(json_dumps(warnings, JSON_ENSURE_ASCII));
        if (strlen(text) <= MOST_WARNING_BYTES) {
            product_set_header(self, "Terrain-Warnings", "%s", text);
            return;
        }
    }
}

static void describe_grid(product *self, const build *source, const char *format)
{
    const terrain_world *world = &source->loaded->world;
    terrain_window window = build_window(source);
    product_set_header(self, "Terrain-Columns", "%" PRId64, window.columns);
    product_set_header(self, "Terrain-Rows", "%" PRId64, window.rows);
    if (format && strcmp(format, "f32") == 0) {
        int64_t channels = self->body.size / sizeof(float) / (window.columns * window.rows);
        product_set_header(self, "Terrain-Channels", "%" PRId64, channels);
    }
    terrain_lattice on =
        source->request.lattice
            ? source->lattice
            : (terrain_lattice){world->x, world->y, world->spacing_x, world->spacing_y};
    double lattice[] = {on.x + window.column * on.spacing_x, on.y - window.row * on.spacing_y,
                        on.spacing_x, on.spacing_y};
    SCOPED char *text = text_from_numbers(lattice, COUNT_OF(lattice), ',');
    product_set_header(self, "Terrain-Lattice", "%s", text);
}

static bool admit_file(build *source, const void *detail, product *result, json_t **problem)
{
    (void)detail;
    const char *format = source->export.format;
    double sample_bytes = format && strcmp(format, "f32") == 0 ? sizeof(float) : sizeof(uint16_t);
    return build_plan(source, BUILD_RENDER, build_output(source), problem) &&
           buffer_reserve(&result->body, source->samples * sample_bytes + FILE_HEADER_BYTES,
                          problem);
}

static bool make_file(build *source, const void *detail, product *result, json_t **problem)
{
    (void)detail;
    char *report_text = NULL;
    terrain_export_options options = source->export;
    options.report = &report_text;
    bool written = product_export(source, options, &result->body, problem);
    json_auto_t *report = json_from_library(report_text);
    if (!written) {
        return false;
    }
    const json_t *file = json_array_get(json_object_get(report, "files"), 0);
    json_object_set(result->headers, "Content-Type", json_object_get(file, "media_type"));
    json_t *range = json_object_get(file, "range_text");
    if (range) {
        json_object_set(result->headers, "Terrain-Range", range);
    }
    describe_grid(result, source, json_member_text(file, "format"));
    product_set_warnings(result, source->warnings);
    return true;
}

const render_kind file_render = {admit_file, make_file};
