/* Graphs and the catalogue of operators. Include <terrain/terrain.h> rather than this file. */
#ifndef TERRAIN_GRAPH_H
#define TERRAIN_GRAPH_H

#include <terrain/base.h>

/* A graph document. It needs no device, and any number of threads may use one at once: a call
 * that is running keeps the graph as it was when the call began. */
typedef struct terrain_graph terrain_graph;

/* Input past a limit is refused with TERRAIN_OVER_LIMIT. Zero keeps the default in brackets. */
typedef struct terrain_limits {
    size_t size;
    uint64_t graph_bytes;    /* [256 MiB] */
    uint64_t nodes;          /* As written [10,000]. */
    uint64_t expanded_nodes; /* With subgraphs expanded [100,000]. */
    uint64_t subgraph_depth; /* [32] */
    uint64_t formula_bytes;  /* [16 KiB] */
    uint64_t path_vertices;  /* [10^7] */
    uint64_t samples;        /* Of one call's result [2^40]. */
    uint64_t world_cells;    /* Of a world operator's lattice [2^30]. */
    uint64_t import_cells;   /* [2^32] */
} terrain_limits;

typedef struct terrain_graph_options {
    size_t size;
    /* Replaces the graph's seed. */
    const uint32_t *seed;
    /* Replaces the world's resolution: "1024", "1024x512", or "4x" for a multiple of its own. */
    const char *resolution;
    /* Replace parameters: "NAME=VALUE" each. A file name here is relative to the working folder. */
    const char *const *params;
    size_t param_count;
    /* What messages call the graph. Default: its path, if it has one. */
    const char *name;
    /* What the graph's file names are relative to. Default: its own folder, else the working one. */
    const char *folder;
    /* If set, alone decides which files the graph reads. It is given each file name with
     * parameters filled in, and returns a path from malloc(), or NULL to refuse. Messages then
     * show no path and quote no file's content. It and `user` are kept with the graph. */
    char *(*resolve_file)(void *user, const char *name);
    void *user;
    const terrain_limits *limits;
    /* Receives the warnings of loading. */
    terrain_observer observer;
} terrain_graph_options;

/* Reads and validates a graph. The error lists every problem found. */
TERRAIN_API terrain_graph *terrain_graph_load(const char *path,
                                              const terrain_graph_options *options,
                                              terrain_error **error);

/* As terrain_graph_load(), from `length` bytes of JSON. */
TERRAIN_API terrain_graph *terrain_graph_parse(const char *json, size_t length,
                                               const terrain_graph_options *options,
                                               terrain_error **error);

TERRAIN_API void terrain_graph_free(terrain_graph *graph);

/* The grid that a plain build covers. */
typedef struct terrain_world {
    size_t size;
    int64_t columns, rows;
    double x, y;                 /* Of the north-west sample. */
    double spacing_x, spacing_y; /* Between samples. */
    bool vertex_layout;          /* Samples lie on the edges, not at the centres of cells. */
    bool endless;
    double longitude, latitude; /* Of the world's centre on Earth; 0, 0 if it has no place. */
} terrain_world;

/* Fills `world`, whose `size` the caller has set. */
TERRAIN_API bool terrain_graph_world(const terrain_graph *graph, terrain_world *world,
                                     terrain_error **error);

/* The graph as it will run, as JSON: its outputs with their types, ranges and roles, the files
 * that it reads, and a "fingerprint" that changes whenever a result could. */
TERRAIN_API char *terrain_graph_summary_json(const terrain_graph *graph, terrain_error **error);

/* The catalogue as JSON: every operator, or only the one called `name`. */
TERRAIN_API char *terrain_operators_json(const char *name, terrain_error **error);

/* The JSON Schema of the graph format. */
TERRAIN_API char *terrain_schema_json(terrain_error **error);

#endif
