// What the commands that read a graph share: its text, the context, and the progress bar.
#pragma once

#include "arguments.h"
#include "progress.h"

typedef struct {
    const arguments *given;
    // "-" for standard input.
    const char *graph_path;
    progress progress;
    // Standard input can be read only once, and a batch loads the graph for each seed.
    char *piped;
    size_t piped_length;
    terrain_context *context;
} session;

session session_begin(const arguments *given, const char *graph_path);
void session_end(session *self);

// With the command line's replacements; `seed` counts only if it gave any.
terrain_graph *session_load(session *self, int64_t seed, terrain_error **error);

// Made on first use, so that a broken graph is reported without starting a device.
terrain_context *session_context(session *self, terrain_error **error);

terrain_context_options context_options_from(const arguments *given);

// Reports and frees the error, and returns the exit status.
int session_fail(session *self, terrain_error *error);
