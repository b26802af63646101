#include "export/presets.h"

#include "export/tiles.h"
#include "export/xml.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const preset *find(const char *name, terrain_error **error)
{
    char names[128] = "";
    for (const preset *entry = preset_table; entry->name; entry++) {
        if (strcasecmp(name, entry->name) == 0) {
            return entry;
        }
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", entry->name);
    }
    fail(error, TERRAIN_BAD_INPUT, "there is no preset \"%s\"; the presets are %s", name, names);
    return NULL;
}

static lattice lattice_over(const world *whole, bool vertex_layout)
{
    bounds edges = whole->bounds;
    int64_t across = whole->window.columns - vertex_layout,
            down = whole->window.rows - vertex_layout;
    coordinate step_x = (edges.east - edges.west) / (across > 0 ? across : 1);
    coordinate step_y = (edges.north - edges.south) / (down > 0 ? down : 1);
    if (vertex_layout) {
        return (lattice){edges.west, edges.north, step_x, step_y};
    }
    return (lattice){edges.west + step_x / 2, edges.north - step_y / 2, step_x, step_y};
}

bool preset_adopt(export_job *job, terrain_error **error)
{
    if (!job->options->preset) {
        return true;
    }
    job->preset = find(job->options->preset, error);
    if (!job->preset) {
        return false;
    }
    const world *whole = &job->source->world;
    job->vertex_layout = job->preset->vertex_layout;
    // An import has no data beyond its outermost samples, so those become the edges.
    if (job->vertex_layout != whole->vertex_layout && window_is_empty(whole->source) &&
        !job->options->request->lattice) {
        job->area.lattice = lattice_over(whole, job->vertex_layout);
    }
    return true;
}

// The resolution nearest to `samples` that gives `tiles` tiles of an allowed side.
static int64_t nearest_resolution(const preset *tool, int64_t samples, int64_t tiles)
{
    int64_t best = 0;
    for (const int *side = tool->sides; *side; side++) {
        int64_t whole = (*side - tool->vertex_layout) * tiles + tool->vertex_layout;
        if (!best || llabs(whole - samples) <= llabs(best - samples)) {
            best = whole;
        }
    }
    return best;
}

static bool check_sides(const export_job *job, terrain_error **error)
{
    const preset *tool = job->preset;
    window area = job->area;
    tile_grid tiles = tile_grid_of(job);
    int64_t columns = nearest_resolution(tool, area.columns, tiles.columns);
    int64_t rows = nearest_resolution(tool, area.rows, tiles.rows);
    if (tool->square) {
        rows = (columns - tool->vertex_layout) / tiles.columns * tiles.rows + tool->vertex_layout;
    }
    if (columns == area.columns && rows == area.rows) {
        return true;
    }
    char sides[128] = "", remedy[48];
    for (const int *side = tool->sides; *side; side++) {
        size_t used = strlen(sides);
        snprintf(sides + used, sizeof sides - used, "%s%d", used ? ", " : "", *side);
    }
    snprintf(remedy, sizeof remedy, columns == rows ? "%" PRId64 : "%" PRId64 "x%" PRId64, columns,
             rows);
    return fail(error, TERRAIN_BAD_INPUT,
                "%s cannot take %" PRId64 "x%" PRId64 " samples%s; the nearest resolution that it "
                "can is %s (%s%s has sides of %s)",
                tool->name, area.columns, area.rows, job_is_tiled(job) ? " in these tiles" : "",
                remedy, job_is_tiled(job) ? "a tile" : "a heightmap",
                tool->square ? " is square and" : "", sides);
}

bool preset_check_size(const export_job *job, terrain_error **error)
{
    const preset *tool = job->preset;
    if (tool->stretches && (job_is_tiled(job) || job->options->range)) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "%s stretches each file between its own lowest and highest heights, so it "
                    "takes neither tiles nor a range",
                    tool->name);
    }
    if (tool->sides && !check_sides(job, error)) {
        return false;
    }
    if (job->area.columns < 2 || job->area.rows < 2) {
        return fail(error, TERRAIN_BAD_INPUT, "%s needs at least 2x2 samples", tool->name);
    }
    double spacing_x = lattice_spacing_x(job->area.lattice);
    double spacing_y = lattice_spacing_y(job->area.lattice);
    return !tool->square_cells || fabs(spacing_x / spacing_y - 1) < 1e-4 ||
           fail(error, TERRAIN_BAD_INPUT,
                "%s needs square cells, and these are %g by %g m; give the world's size and "
                "resolution the same proportions",
                tool->name, spacing_x, spacing_y);
}

// Hides the rounding of coordinates to 2^-32 m, summed over a row.
static double to_micrometres(double metres)
{
    return rint(metres * 1e6) / 1e6 + 0.0;
}

preset_facts preset_facts_of(export_job *job)
{
    const export_layer *height = &job->layers.items[0];
    window area = job->area, tile = tile_window(job, 0);
    bounds edges = window_bounds(area);
    double west = coordinate_to_metres(edges.west), east = coordinate_to_metres(edges.east);
    double south = coordinate_to_metres(edges.south), north = coordinate_to_metres(edges.north);
    value_range range = job->layers.items[job->preset->extra_format != NULL].range;
    char *file = xml_escape(basename(height->stem));
    preset_facts facts = {
        .west = to_micrometres(west),
        .north = to_micrometres(north),
        .south = to_micrometres(south),
        .center_x = to_micrometres((west + east) / 2),
        .center_y = to_micrometres((south + north) / 2),
        .width = to_micrometres(east - west),
        .depth = to_micrometres(north - south),
        .spacing_x = lattice_spacing_x(area.lattice),
        .spacing_y = lattice_spacing_y(area.lattice),
        .tile_columns = tile.columns,
        .tile_rows = tile.rows,
        .low = range.low,
        .relief = range.high > range.low ? range.high - range.low : 1,
        .file = file ? job_text(job, "%s%s", file, height->ending) : NULL,
    };
    free(file);
    return facts;
}
