// What each engine expects: its layout, sizes, formats and axes, and the numbers to enter in it.
#pragma once

#include "export/job.h"
#include "io/shapes_write.h"

// Lengths are metres, measured between the centres of samples.
typedef struct {
    double west, north, south, center_x, center_y;
    double width, depth, spacing_x, spacing_y;
    int64_t tile_columns, tile_rows;
    // The height of code 0, and from there to the highest code. `relief` is never 0.
    double low, relief;
    // The height file's name, escaped for XML.
    const char *file;
} preset_facts;

typedef struct preset {
    const char *name;
    bool vertex_layout;
    // The samples that a tile may have along a side, ascending, ending with 0; NULL for any.
    const int *sides;
    bool square, square_cells;
    // The tool stretches heights between their own extremes, which rules out ranges and tiles.
    bool stretches;
    bool tiles_count_from_south;

    // Heights go in `height_format`, or `other_height_format` on request, and also in
    // `extra_format`.
    const raster_format *height_format, *other_height_format, *extra_format;
    bool splits_weights, green_down;

    // The numbers to enter, and how, from malloc().
    json_t *(*settings)(const preset_facts *facts);
    char *(*instructions)(const preset_facts *facts);
    // Optional: for points, if not the world's own.
    shapes_axes (*axes)(const preset_facts *facts);
    // Optional: an XML file that loads the heights, from malloc().
    char *(*model)(const preset_facts *facts);
    const char *model_extension;
} preset;

// Ends with a NULL `name`.
extern const preset preset_table[];

// Finds the options' preset, if they name one, and moves the job's area to its layout.
bool preset_adopt(export_job *job, terrain_error **error);
// The error names the nearest resolution that the tool can take.
bool preset_check_size(const export_job *job, terrain_error **error);
// Once the height's range is known. `file` is NULL if memory ran out.
preset_facts preset_facts_of(export_job *job);
