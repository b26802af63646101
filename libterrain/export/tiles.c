#include "export/tiles.h"

#include <inttypes.h>

tile_grid tile_grid_of(const export_job *job)
{
    const terrain_export_options *options = job->options;
    return (tile_grid){options->tile_columns ? options->tile_columns : 1,
                       options->tile_rows ? options->tile_rows : 1};
}

bool tiles_check(const export_job *job, terrain_error **error)
{
    const terrain_export_options *options = job->options;
    if (!job_is_tiled(job)) {
        return !(options->shard || options->shard_count || options->resume) ||
               fail(error, TERRAIN_BAD_INPUT, "shards and resuming need tiles; add --tiles CxR");
    }
    tile_grid tiles = tile_grid_of(job);
    if (tiles.columns < 1 || tiles.columns > job->area.columns - job->vertex_layout ||
        tiles.rows < 1 || tiles.rows > job->area.rows - job->vertex_layout) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "%" PRId64 "x%" PRId64 " samples cannot make %" PRId64 "x%" PRId64 " tiles",
                    job->area.columns, job->area.rows, tiles.columns, tiles.rows);
    }
    if (tiles.columns > MOST_TILES / tiles.rows) {
        return fail(error, TERRAIN_OVER_LIMIT, "a build has at most %d tiles", MOST_TILES);
    }
    if (options->shard_count < 0 || options->shard < 0 ||
        options->shard >= (options->shard_count ? options->shard_count : 1)) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "there is no shard %" PRId64 " of %" PRId64 "; they count from 0",
                    options->shard, options->shard_count);
    }
    return true;
}

static int64_t boundary(int64_t cells, int64_t parts, int64_t index)
{
    return (cells * index + parts - 1) / parts;
}

window tile_window(const export_job *job, int64_t index)
{
    tile_grid tiles = tile_grid_of(job);
    int64_t shared = job->vertex_layout;
    int64_t across = job->area.columns - shared, down = job->area.rows - shared;
    int64_t x = index % tiles.columns, y = index / tiles.columns;
    int64_t left = boundary(across, tiles.columns, x), top = boundary(down, tiles.rows, y);
    return window_part(job->area, left, top, boundary(across, tiles.columns, x + 1) - left + shared,
                       boundary(down, tiles.rows, y + 1) - top + shared);
}

tile_suffix tile_suffix_of(tile_grid tiles, bool from_south, int64_t index)
{
    int64_t x = index % tiles.columns, y = index / tiles.columns;
    tile_suffix suffix;
    if (from_south) {
        snprintf(suffix.text, sizeof suffix.text, "_%" PRId64 "_%" PRId64, x, tiles.rows - 1 - y);
    } else {
        snprintf(suffix.text, sizeof suffix.text, "_x%" PRId64 "_y%" PRId64, x, y);
    }
    return suffix;
}
