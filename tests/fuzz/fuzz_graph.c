// Any text either fails with a message, or loads, can be planned, and saves as the same graph.
#include "fuzzer.h"

#include <terrain/terrain.h>

#include <string.h>

static char *refuse_file(void *user, const char *name)
{
    (void)user;
    (void)name;
    return NULL;
}

static terrain_graph *parse(const char *text, size_t length)
{
    terrain_limits limits = {sizeof limits, .expanded_nodes = 2000, .path_vertices = 10000};
    terrain_graph_options options = {sizeof options, .resolve_file = refuse_file,
                                     .limits = &limits};
    terrain_error *error = NULL;
    terrain_graph *graph = terrain_graph_parse(text, length, &options, &error);
    require(!graph != !error);
    terrain_free(terrain_error_json(error));
    terrain_error_free(error);
    return graph;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    terrain_graph *graph = parse((const char *)bytes, count);
    if (!graph) {
        return 0;
    }
    char *saved = terrain_graph_get(graph, "", NULL);
    terrain_graph *again = parse(saved, strlen(saved));
    char *before = terrain_graph_summary_json(graph, NULL);
    char *after = terrain_graph_summary_json(again, NULL);
    require(before && after && strcmp(before, after) == 0);
    terrain_free(terrain_plan_json(graph, NULL, NULL, NULL));
    terrain_free(saved);
    terrain_free(before);
    terrain_free(after);
    terrain_graph_free(graph);
    terrain_graph_free(again);
    return 0;
}
