#include "commands.h"
#include "messages.h"
#include "session.h"
#include "summary.h"

#include <string.h>

// A build's other options are accepted, so that a script can pass one list to both commands.
static bool options_agree(const arguments *given)
{
    if (!given->output || writes_standard_output(given)) {
        return complain("bake needs a folder to write: give -o DIR");
    }
    if (given->baked || given->watch || is_batch(given)) {
        return complain("bake makes one world once; leave out --baked, --watch and --seeds");
    }
    return true;
}

// Whether the folder already holds a sound bake of this graph.
static bool is_baked(session *self)
{
    const arguments *given = self->given;
    arguments reading = *given;
    reading.baked = given->output;
    self->given = &reading;
    terrain_graph *graph = session_load(self, given->seeds[0], NULL);
    self->given = given;
    bool loads = graph != NULL;
    terrain_graph_free(graph);
    return loads;
}

static json_t *bake(session *self, terrain_error **error)
{
    const arguments *given = self->given;
    if (given->resume && is_baked(self)) {
        return json_pack("{s:[]}", "files");
    }
    terrain_observer observer = progress_observer(&self->progress);
    terrain_graph *graph = session_load(self, given->seeds[0], error);
    terrain_context *context = graph ? session_context(self, error) : NULL;
    char *text = context ? terrain_bake(context, graph, given->output, &observer, error) : NULL;
    terrain_graph_free(graph);
    return text ? parse_answer(text) : NULL;
}

int command_bake(const arguments *given, const char *operand)
{
    if (!options_agree(given)) {
        return EXIT_BAD_INPUT;
    }
    interruptions_catch();
    // Other machines will continue from these bits.
    arguments exactly = *given;
    exactly.exact_only = true;
    session self = session_begin(&exactly, operand);
    terrain_error *error = NULL;
    json_t *report = bake(&self, &error);
    progress_clear(&self.progress);
    int status = report ? EXIT_DONE : session_fail(&self, error);
    if (report) {
        summary_print(given, report, NULL);
    }
    json_decref(report);
    session_end(&self);
    return status;
}
