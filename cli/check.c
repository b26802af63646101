#include "commands.h"
#include "messages.h"
#include "session.h"

static void print_plan(const char *path, const terrain_world *world, const json_t *plan)
{
    printf("%s is valid\n", path);
    printf("world:     %lldx%lld samples, %g x %g m apart\n", (long long)world->columns,
           (long long)world->rows, world->spacing_x, world->spacing_y);
    printf("memory:    about %s\n", bytes_for_people(member_number(plan, "memory")).text);
    printf("work:      %.3g sample passes\n", member_number(plan, "work"));
    if (*member_text(plan, "costliest")) {
        printf("costliest: %s\n", member_text(plan, "costliest"));
    }
}

static bool check(session *self, const terrain_graph *graph, terrain_error **error)
{
    const arguments *given = self->given;
    terrain_request request = {.size = sizeof request, .window = given->window};
    terrain_world world = {.size = sizeof world};
    if (!terrain_graph_world(graph, &world, error)) {
        return false;
    }
    char *text = terrain_plan_json(graph, &request, given->select, error);
    if (!text) {
        return false;
    }
    json_t *plan = parse_answer(text);
    if (given->json) {
        print_json(plan);
    } else if (!given->quiet) {
        print_plan(self->graph_path, &world, plan);
    }
    json_decref(plan);
    return true;
}

int command_check(const arguments *given, const char *operand)
{
    session self = session_begin(given, operand);
    terrain_error *error = NULL;
    terrain_graph *graph = session_load(&self, given->seeds[0], &error);
    int status = graph && check(&self, graph, &error) ? EXIT_DONE : session_fail(&self, error);
    terrain_graph_free(graph);
    session_end(&self);
    return status;
}
