// A `points` and a `path` node read the input as their file. Each loads or says why not.
#include "fuzzer.h"

#include "base/text.h"

#include <terrain/terrain.h>

#include <stdlib.h>
#include <string.h>

static void load(const char *op, const char *place)
{
    char *text = text_format("{\"version\": 1, \"world\": {\"size\": 1000, \"resolution\": 8%s},"
                             "\"nodes\": {\"a\": {\"op\": \"%s\", \"file\": \"input.%s\"}},"
                             "\"outputs\": {\"a\": \"@a\"}}",
                             place, op, FUZZER_NAME);
    terrain_limits limits = {sizeof limits, .path_vertices = 1000};
    terrain_graph_options options = {sizeof options, .folder = scratch_folder(), .limits = &limits};
    terrain_error *error = NULL;
    terrain_graph *graph = terrain_graph_parse(text, strlen(text), &options, &error);
    require(!graph != !error);
    terrain_free(terrain_error_json(error));
    terrain_error_free(error);
    terrain_graph_free(graph);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    char *path = scratch_write("input." FUZZER_NAME, bytes, count);
    load("points", "");
    load("path", ", \"anchor\": [8, 47]");
    scratch_remove(path);
    return 0;
}
