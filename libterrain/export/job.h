// One call's worth of exporting: which outputs go to which files, and the samples that they cover.
#pragma once

#include "eval/evaluation.h"
#include "io/raster_write.h"

#include <terrain/export.h>

// One file, or one file in each tile.
typedef struct {
    graph_output output;
    const raster_format *format;
    int channels;
    // Its path before any tile's suffix and after it. NULL if the caller takes the bytes.
    const char *stem, *ending;
    value_range range;
    // Its range is the world's lowest and highest values, once they are known.
    bool measures_range;

    // The band that was read last.
    float *samples;
    // Of the samples written so far.
    uint64_t clipped, voids;
} export_layer;

typedef struct {
    const graph *source;
    const terrain_export_options *options;
    const terrain_observer *observer;
    window area;
    // `area` is not just the world.
    bool windowed;
    LIST_OF(export_layer) layers;
    arena strings;

    evaluation *evaluation;
    int64_t band_rows;
    // What the layers' samples hold.
    window held;
    // The report's list of them.
    json_t *files;
} export_job;

// Lives as long as the job; NULL if there is no memory.
const char *job_text(export_job *job, const char *format, ...) PRINTF_LIKE(2);
