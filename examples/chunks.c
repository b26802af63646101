// Streams the chunks around a player on four threads. usage: chunks GRAPH.json
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <terrain/terrain.h>

// Neighbouring chunks share their edge vertices.
enum { CELLS = 64, SIDE = CELLS + 1, ACROSS = 5, THREADS = 4 };

typedef struct {
    float height, normal[3];
} vertex;

static terrain_context *context;
static terrain_graph *graph;
static atomic_int next_chunk, failures;

static void *stream(void *unused)
{
    (void)unused;
    // Doubling the spacing gives the next level of detail.
    const terrain_lattice lattice = {0, 0, .spacing_x = 4, .spacing_y = 4};
    vertex mesh[SIDE * SIDE];
    const terrain_target targets[] = {
        {sizeof *targets, &mesh->height, .sample_stride = sizeof *mesh},
        {sizeof *targets, mesh->normal, .normals = true, .sample_stride = sizeof *mesh},
    };
    for (int chunk = next_chunk++; chunk < ACROSS * ACROSS; chunk = next_chunk++) {
        int64_t x = chunk % ACROSS - ACROSS / 2;
        int64_t y = chunk / ACROSS - ACROSS / 2;
        terrain_request request = {sizeof request, &lattice, {x * CELLS, y * CELLS, SIDE, SIDE}};
        terrain_error *error = NULL;
        if (terrain_evaluate(context, graph, &request, targets, 2, &error)) {
            printf("chunk %d, %d starts at %.2f m\n", (int)x, (int)y, mesh->height);
        } else {
            fprintf(stderr, "%s\n", terrain_error_message(error));
            failures++;
        }
        terrain_error_free(error);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    terrain_error *error = NULL;
    graph = terrain_graph_load(argc > 1 ? argv[1] : "endless.json", NULL, &error);
    context = graph ? terrain_context_create(NULL, &error) : NULL;
    pthread_t threads[THREADS];
    int started = 0;
    while (context && started < THREADS && !pthread_create(&threads[started], NULL, stream, NULL)) {
        started++;
    }
    for (int i = 0; i < started; i++) {
        pthread_join(threads[i], NULL);
    }
    fputs(terrain_error_message(error), stderr);
    terrain_error_free(error);
    terrain_context_free(context);
    terrain_graph_free(graph);
    return !started || failures;
}
