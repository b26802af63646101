#include "export/export.h"
#include "api/options.h"
#include "api/request.h"
#include "base/text.h"
#include "eval/bake.h"
#include "export/merge.h"
#include "export/report.h"

#include <stdlib.h>

bool terrain_export(terrain_context *context, const terrain_graph *document,
                    const terrain_export_options *given, terrain_error **error)
{
    terrain_export_options options;
    terrain_request request;
    if (!OPTIONS_READ(&options, given, error) || !OPTIONS_READ(&request, options.request, error)) {
        return false;
    }
    if (!context || !document) {
        return fail(error, TERRAIN_BAD_INPUT, "an export needs a context and a graph");
    }
    if (request.points) {
        return fail(error, TERRAIN_BAD_INPUT, "an export takes a window, not a list of points");
    }
    options.request = &request;
    const graph *source = graph_of_document(document, error);
    if (!source) {
        return false;
    }
    window area;
    bool ok = request_window(&request, source, &area, error) &&
              export_graph(context, source, area, &options, error);
    graph_release(source);
    return ok;
}

static char *bake_report(const char *path, uint64_t bytes, terrain_error **error)
{
    json_t *report = json_pack("{s[]}", "files");
    if (!report_add_file(json_object_get(report, "files"), path, "baked",
                         "application/octet-stream", bytes, error)) {
        json_decref(report);
        return NULL;
    }
    return text_from_json(report, error);
}

char *terrain_bake(terrain_context *context, const terrain_graph *document, const char *folder,
                   const terrain_observer *observer, terrain_error **error)
{
    if (!context || !folder || !*folder) {
        fail(error, TERRAIN_BAD_INPUT, "baking needs a context and a folder");
        return NULL;
    }
    const graph *source = graph_of_document(document, error);
    char *path = baked_path_in(folder);
    uint64_t bytes = 0;
    bool ok = source && (path || fail_no_memory(error)) &&
              bake_write(context, source, path, observer, &bytes, error);
    char *report = ok ? bake_report(path, bytes, error) : NULL;
    free(path);
    graph_release(source);
    return report;
}

char *terrain_merge(const char *folder, const terrain_observer *observer, terrain_error **error)
{
    if (!folder || !*folder) {
        fail(error, TERRAIN_BAD_INPUT, "merging needs a folder");
        return NULL;
    }
    return merge_folder(folder, observer, error);
}
