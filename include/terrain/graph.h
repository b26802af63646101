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
    uint64_t project_bytes;  /* What a project unpacks to [16 GiB]. */
} terrain_limits;

typedef struct terrain_graph_options {
    size_t size;
    /* Replaces the graph's seed. */
    const uint32_t *seed;
    /* Replaces the world's resolution: "1024", "1024x512", or "4x" for a multiple of its own. */
    const char *resolution;
    /* Replaces the layout of a world that is not taken from an import: "cell" or "vertex". */
    const char *layout;
    /* Replace parameters: "NAME=VALUE" each. A file name here is relative to the working folder. */
    const char *const *params;
    size_t param_count;
    /* What messages call the graph. Default: its path, if it has one. */
    const char *name;
    /* What the graph's file names are relative to. Default: its own folder, else the working one.
     */
    const char *folder;
    /* If set, alone decides which files the graph reads. It is given each file name with
     * parameters filled in, and returns a path from malloc(), or NULL to refuse. Messages then
     * show no path and quote no file's content. It and `user` are kept with the graph. It is also
     * asked for sidecars that may not exist, for the sources of a .vrt, and, by a name that ends in
     * '/', for a folder in which to match a pattern. */
    char *(*resolve_file)(void *user, const char *name);
    void *user;
    const terrain_limits *limits;
    /* Receives the warnings of loading. */
    terrain_observer observer;
    /* A folder from terrain_bake(), whose results are read instead of running world operators. The
     * graph is refused if the data is damaged, newer, or was made from another graph. */
    const char *baked;
    /* If set, is asked with `user` before the graph takes memory for a file that it reads, which it
     * holds until it is edited or freed. Returning false fails with TERRAIN_OVER_LIMIT. */
    bool (*reserve_memory)(void *user, uint64_t bytes);
    /* Makes part of a planet the world: "LONGITUDE,LATITUDE,SIZE", with the size in metres or as
     * "WIDTHxHEIGHT". `resolution` and `layout` are then the region's. */
    const char *region;
    /* The preset that the graph will be exported with. The world then has that tool's layout, and
     * the nearest resolution that the tool takes, so erosion runs on the very samples that are
     * written. `layout` and `resolution` overrule it: for a window or tiles, give at least "1x". */
    const char *preset;
} terrain_graph_options;

/* Reads and validates a graph. The error lists every problem found. A path that ends in ".terrain"
 * is a project, whose files are unpacked into a temporary folder until the graph is freed. They are
 * read in place of those that `folder` or `resolve_file` would give. */
TERRAIN_API terrain_graph *
terrain_graph_load(const char *path, const terrain_graph_options *options, terrain_error **error);

/* As terrain_graph_load(), from `length` bytes of JSON. */
TERRAIN_API terrain_graph *terrain_graph_parse(const char *json, size_t length,
                                               const terrain_graph_options *options,
                                               terrain_error **error);

/* A graph with no nodes, to be built with terrain_graph_set(). */
TERRAIN_API terrain_graph *terrain_graph_create(const terrain_graph_options *options,
                                                terrain_error **error);

TERRAIN_API void terrain_graph_free(terrain_graph *graph);

/* Puts the value that `json` spells at a JSON Pointer such as "/nodes/hills/wavelength", or removes
 * what is there if `json` is NULL. Missing objects on the way are made, and "-" appends to an
 * array. An edited graph is validated when it is next used, so edits may come in any order. */
TERRAIN_API bool terrain_graph_set(terrain_graph *graph, const char *pointer, const char *json,
                                   terrain_error **error);

/* As terrain_graph_set(), for a number. */
TERRAIN_API bool terrain_graph_set_number(terrain_graph *graph, const char *pointer, double number,
                                          terrain_error **error);

/* Copies a raster, north row first, which an `import` node then reads as the file "array:NAME".
 * `row_stride` is the bytes from one row to the next, or 0 if they are packed. NULL `samples`
 * forgets the array. Arrays are not saved with the graph. */
TERRAIN_API bool terrain_graph_set_array(terrain_graph *graph, const char *name,
                                         const float *samples, int64_t columns, int64_t rows,
                                         size_t row_stride, terrain_error **error);

/* The JSON at a pointer, as written; "" gives the whole graph. */
TERRAIN_API char *terrain_graph_get(const terrain_graph *graph, const char *pointer,
                                    terrain_error **error);

/* Writes the graph, valid or not, with its notes and file names as they are. What the options
 * replace is not written. A path that ends in ".terrain" gets a project, which also holds every
 * file that the graph reads; for that it must be valid, and have no arrays and no `resolve_file`.
 * It may replace the graph's own file, but none that the graph reads.
 */
TERRAIN_API bool terrain_graph_save(const terrain_graph *graph, const char *path,
                                    terrain_error **error);

/* The grid that a plain build covers. */
typedef struct terrain_world {
    size_t size; /* Of this struct, not of the world. */
    int64_t columns, rows;
    double x, y;                 /* Of the north-west sample. */
    double spacing_x, spacing_y; /* Between samples. */
    bool vertex_layout;          /* Samples lie on the edges, not at the centres of cells. */
    bool endless;
    double longitude, latitude; /* Of the world's centre on Earth; 0, 0 if it has no place. */
    bool is_globe;              /* A whole planet. Positions and spacings are then in degrees. */
    bool wraps_x, wraps_y;      /* Opposite edges meet. */
    double radius;              /* Of a planet, or of the one that this is a region of; else 0. */
} terrain_world;

/* Fills `world`, whose `size` the caller has set. */
TERRAIN_API bool terrain_graph_world(const terrain_graph *graph, terrain_world *world,
                                     terrain_error **error);

/* These move `count` pairs in place, between longitude and latitude on WGS 84 and the world's x and
 * y. A pair that has no place becomes NaN. The world needs an anchor or a georeferenced import, or
 * is a planet. */
TERRAIN_API bool terrain_graph_from_degrees(const terrain_graph *graph, double *points,
                                            size_t count, terrain_error **error);
TERRAIN_API bool terrain_graph_to_degrees(const terrain_graph *graph, double *points, size_t count,
                                          terrain_error **error);

/* The graph as it will run, as JSON: its outputs with their types, ranges and roles, the "files"
 * that it reads, the patterns and absent sidecars that it "sought", the "warnings" of loading it,
 * and a "fingerprint" that changes whenever a result could. Its "world" has the "crs" of a GeoTIFF
 * of it, in which x and y lie at x * a + b and y * c + d if there is a "to_map" of [a, b, c, d]. */
TERRAIN_API char *terrain_graph_summary_json(const terrain_graph *graph, terrain_error **error);

/* The catalogue as JSON: every operator, or only the one called `name`. */
TERRAIN_API char *terrain_operators_json(const char *name, terrain_error **error);

/* The JSON Schema of the graph format. */
TERRAIN_API char *terrain_schema_json(terrain_error **error);

#endif
