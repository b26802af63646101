// Loading graphs that tests write with ' for ".
#pragma once

#include "base/text.h"
#include "graph/graph.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

static inline char *with_quotes(char *text)
{
    for (char *at = strchr(text, '\''); at; at = strchr(at, '\'')) {
        *at = '"';
    }
    return text;
}

// `members` are those after "version".
static inline const graph *try_graph(const char *members, terrain_graph_options options,
                                     terrain_error **error)
{
    char *text = with_quotes(text_format("{'version': 1, %s}", members));
    options.size = sizeof options;
    terrain_graph *document = terrain_graph_parse(text, strlen(text), &options, error);
    const graph *loaded = document ? graph_of_document(document, error) : NULL;
    terrain_graph_free(document);
    free(text);
    return loaded;
}

static inline const graph *graph_with(const char *members, terrain_graph_options options)
{
    terrain_error *error = NULL;
    const graph *loaded = try_graph(members, options, &error);
    assert_no_error(error);
    return loaded;
}

static inline const graph *graph_of(const char *members)
{
    return graph_with(members, (terrain_graph_options){0});
}

static inline const node *selected(const graph *from, const char *select)
{
    graph_output output;
    terrain_error *error = NULL;
    graph_select(from, select, &output, &error);
    assert_no_error(error);
    return output.link.node;
}

static inline void assert_refused(const char *members, terrain_status status, const char *message)
{
    terrain_error *error = NULL;
    assert_null(try_graph(members, (terrain_graph_options){0}, &error));
    char *expected = with_quotes(strdup(message));
    assert_error(&error, status, expected);
    free(expected);
}

// Text written in pieces; free it after fclose().
#define TEXT_STREAM(stream, text)                                                                  \
    char *text = NULL;                                                                             \
    size_t text##_length = 0;                                                                      \
    FILE *stream = open_memstream(&text, &text##_length)
