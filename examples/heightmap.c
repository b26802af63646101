// usage: heightmap GRAPH.json OUT.png
#include <stdio.h>
#include <terrain/terrain.h>

int main(int argc, char **argv)
{
    terrain_error *error = NULL;
    terrain_graph *graph = terrain_graph_load(argc > 1 ? argv[1] : "graph.json", NULL, &error);
    terrain_context *context = graph ? terrain_context_create(NULL, &error) : NULL;
    terrain_export_options options = {sizeof options, .path = argc > 2 ? argv[2] : "graph.png"};
    bool done = context && terrain_export(context, graph, &options, &error);
    if (!done) {
        fprintf(stderr, "%s\n", terrain_error_message(error));
    }
    terrain_error_free(error);
    terrain_context_free(context);
    terrain_graph_free(graph);
    return !done;
}
