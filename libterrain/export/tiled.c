#include "export/tiled.h"

#include "base/observer.h"
#include "export/files.h"
#include "export/ledger.h"
#include "export/points.h"
#include "export/presets.h"
#include "export/tiles.h"

#include <stdlib.h>

typedef LIST_OF(int64_t) tile_list;

static int64_t shard_stride(const export_job *job)
{
    int64_t shards = job->options->shard_count;
    return shards < 1 ? 1 : (shards < MOST_TILES ? shards : MOST_TILES);
}

static double tile_samples(const export_job *job, int64_t tile)
{
    window area = tile_window(job, tile);
    return window_samples(area) * files_passes(job, area);
}

static bool keep_if_finished(export_job *job, ledger build, int64_t tile)
{
    size_t first = json_array_size(job->files);
    if (!job->options->resume || !ledger_verify(build, tile, job->files, NULL)) {
        return false;
    }
    for (size_t i = first; i < json_array_size(job->files); i++) {
        json_object_set_new(json_array_get(job->files, i), "kept", json_true());
    }
    return true;
}

// Shards take turns, so that costly regions are spread among them.
static bool list_pending(export_job *job, ledger build, tile_list *pending, terrain_error **error)
{
    int64_t count = ledger_tile_count(build);
    double samples = 0;
    for (int64_t tile = job->options->shard; tile < count; tile += shard_stride(job)) {
        if (job->options->resume && !observer_progress(job->observer, "verifying tiles",
                                                       (double)tile / (double)count, error)) {
            return false;
        }
        if (!keep_if_finished(job, build, tile)) {
            samples += tile_samples(job, tile);
            if (!LIST_PUSH(pending, tile)) {
                return fail_no_memory(error);
            }
        }
    }
    evaluation_expect(job->evaluation, samples);
    return true;
}

static bool write_tile(export_job *job, ledger build, int64_t tile, terrain_error **error)
{
    size_t first = json_array_size(job->files);
    bool from_south = job->preset && job->preset->tiles_count_from_south;
    tile_suffix suffix = tile_suffix_of(tile_grid_of(job), from_south, tile);
    return files_write(job, tile_window(job, tile), suffix.text, error) &&
           (tile > 0 || points_write(job, error)) &&
           ledger_record(build, tile, job->files, first, error);
}

bool tiled_write(export_job *job, const json_t *plan, terrain_error **error)
{
    ledger build = {job->folder, plan};
    tile_list pending = {0};
    bool ok = ledger_write_plan(build, error) && list_pending(job, build, &pending, error);
    for (size_t i = 0; ok && i < pending.count; i++) {
        ok = write_tile(job, build, pending.items[i], error);
    }
    free(pending.items);
    return ok;
}
