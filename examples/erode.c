// Erodes an array of the program's own, with a graph that is built by calls. usage: erode
#include <stdio.h>
#include <terrain/terrain.h>

enum { SIDE = 256 };

// Metres, north row first.
static float heights[SIDE * SIDE], eroded[SIDE * SIDE], flow[SIDE * SIDE];

static void make_dome(void)
{
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            float x = ((float)column + 0.5f) / SIDE, y = ((float)row + 0.5f) / SIDE;
            heights[row * SIDE + column] = 900 * 16 * x * (1 - x) * y * (1 - y);
        }
    }
}

// The array covers the world, so at its own resolution it is not resampled.
static bool describe(terrain_graph *graph, terrain_error **error)
{
    return terrain_graph_set_array(graph, "mine", heights, SIDE, SIDE, 0, error) &&
           terrain_graph_set_number(graph, "/world/size", 6000, error) &&
           terrain_graph_set_number(graph, "/world/resolution", SIDE, error) &&
           terrain_graph_set(graph, "/nodes/land", "{\"op\": \"import\", \"file\": \"array:mine\"}",
                             error) &&
           terrain_graph_set(graph, "/nodes/worn", "{\"op\": \"erode\", \"input\": \"@land\"}",
                             error);
}

static void report(void)
{
    double deepest_cut = 0, largest_basin = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        double cut = heights[i] - eroded[i];
        deepest_cut = cut > deepest_cut ? cut : deepest_cut;
        largest_basin = flow[i] > largest_basin ? flow[i] : largest_basin;
    }
    printf("deepest valley: %.0f m\nlargest basin: %.2f km2\n", deepest_cut, largest_basin / 1e6);
}

int main(void)
{
    make_dome();
    const terrain_target targets[] = {
        {sizeof *targets, eroded, "@worn"},
        {sizeof *targets, flow, "@worn.flow"},
    };
    terrain_error *error = NULL;
    terrain_graph *graph = terrain_graph_create(NULL, &error);
    terrain_context *context =
        graph && describe(graph, &error) ? terrain_context_create(NULL, &error) : NULL;
    bool done = context && terrain_evaluate(context, graph, NULL, targets, 2, &error);
    if (done) {
        report();
    } else {
        fprintf(stderr, "%s\n", terrain_error_message(error));
    }
    terrain_error_free(error);
    terrain_context_free(context);
    terrain_graph_free(graph);
    return !done;
}
