// One call's worth of exporting: which outputs go to which files, and the samples that they cover.
#pragma once

#include "eval/evaluation.h"
#include "io/raster_write.h"

#include <terrain/export.h>

// What becomes of an output's samples on their way to a file.
typedef enum {
    CONVERT_NOTHING,
    // A field's normals become a colour.
    CONVERT_TO_NORMAL_MAP,
    // One of a colour's channels becomes a field.
    CONVERT_TO_CHANNEL,
} conversion;

// One file, or one file in each tile.
typedef struct {
    graph_output output;
    const raster_format *format;
    // Of the file.
    int channels;
    const char *unit;
    conversion conversion;
    int channel;
    bool flips_green;
    // The colour to drape over a mesh; its node is NULL if there is none.
    node_link texture;
    // Its path before any tile's suffix and after it. NULL if the caller takes the bytes.
    const char *stem, *ending;
    value_range range;
    // Its range is the world's lowest and highest values, once they are known.
    bool measures_range;

    // The band that was read last.
    float *samples, *texture_samples;
    // Of the samples written so far.
    uint64_t clipped, voids;
} export_layer;

// A file of points and paths. It covers the whole build, tiled or not.
typedef struct {
    graph_output output;
    bool geojson;
    const char *path;
} export_shapes;

typedef struct {
    const graph *source;
    const terrain_export_options *options;
    const terrain_observer *observer;
    window area;
    // `area` is not just the world.
    bool windowed;
    bool vertex_layout;
    // NULL for none.
    const struct preset *preset;
    // Where the files go, empty or ending in '/', and what their names start with.
    const char *folder, *name;
    // With a preset the first is the height.
    LIST_OF(export_layer) layers;
    LIST_OF(export_shapes) shapes;
    arena strings;

    evaluation *evaluation;
    int64_t band_rows;
    // What the layers' samples hold.
    window held;
    // The report's list of them.
    json_t *files;
} export_job;

static inline bool job_is_tiled(const export_job *job)
{
    return job->options->tile_columns || job->options->tile_rows;
}

// Lives as long as the job; NULL if there is no memory.
const char *job_text(export_job *job, const char *format, ...) PRINTF_LIKE(2);
