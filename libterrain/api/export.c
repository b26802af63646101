#include "export/export.h"
#include "api/options.h"
#include "api/request.h"
#include "export/merge.h"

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

char *terrain_merge(const char *folder, const terrain_observer *observer, terrain_error **error)
{
    if (!folder || !*folder) {
        fail(error, TERRAIN_BAD_INPUT, "merging needs a folder");
        return NULL;
    }
    return merge_folder(folder, observer, error);
}
