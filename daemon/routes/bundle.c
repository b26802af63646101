// The editor, the example graphs and the API description.
#include "routes/bundle.h"

#include "routes/routes.h"

#include <string.h>

static const char EXAMPLES[] = "/v1/examples/", GRAPH_EXTENSION[] = ".json";

static const char *media_type(const char *path)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".txt", "text/plain; charset=utf-8"},
        {".json", "application/json"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".jpg", "image/jpeg"},
        {".webp", "image/webp"},
        {".woff2", "font/woff2"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (text_ends(path, types[i][0])) {
            return types[i][1];
        }
    }
    return "application/octet-stream";
}

static const bundled_file *find_file(const char *path)
{
    const bundled_file *file = bundled_files;
    while (file->path && strcmp(file->path, path) != 0) {
        file++;
    }
    return file->path ? file : NULL;
}

bool get_bundled_file(exchange *self)
{
    const bundled_file *file = find_file(strcmp(self->path, "/") == 0 ? "/index.html" : self->path);
    if (!file) {
        return problem_set(&self->problem, 404, "no such path; see /openapi.json");
    }
    if (!reply_if_unchanged(self, file->hash)) {
        reply_with(self, 200,
                   MHD_create_response_from_buffer(file->size, (void *)file->bytes,
                                                   MHD_RESPMEM_PERSISTENT),
                   file->size);
        reply_header(self, "Content-Type", media_type(file->path));
        reply_tag(self, file->hash);
    }
    return true;
}

static json_t *describe_example(const bundled_file *file)
{
    const char *name = file->path + strlen(EXAMPLES);
    int length = (int)(strlen(name) - strlen(GRAPH_EXTENSION));
    SCOPED char *picture = text_format("%s%.*s.jpg", EXAMPLES, length, name);
    json_auto_t *graph = json_loadb(file->bytes, file->size, 0, NULL);
    const char *note = json_member_text(graph, "note");
    return json_pack("{ss# ss ss ss? sO}", "name", name, length, "note", note ? note : "", "url",
                     file->path, "picture", find_file(picture) ? picture : NULL, "graph", graph);
}

bool get_examples(exchange *self)
{
    json_t *list = json_array();
    for (const bundled_file *file = bundled_files; file->path; file++) {
        if (text_starts(file->path, EXAMPLES) && text_ends(file->path, GRAPH_EXTENSION)) {
            json_array_append_new(list, describe_example(file));
        }
    }
    return reply_json(self, 200, list);
}
