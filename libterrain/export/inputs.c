#include "export/inputs.h"

#include "export/describe.h"
#include "export/mosaic.h"
#include "export/naming.h"
#include "export/presets/preset.h"
#include "export/prj.h"
#include "export/sidecar.h"
#include "export/tiled_build.h"

static bool check_path(const export_job *job, const char *path, terrain_error **error)
{
    return path ? batch_check_path(job->source, path, error) : fail_no_memory(error);
}

// A shard looks only at its own tiles, but at all that the merge will write.
static bool check_layer_paths(export_job *job, const export_layer *layer, terrain_error **error)
{
    bool ok = true;
    for (int64_t tile = job->options->shard; ok && tile < tile_count(job->tiles);
         tile += tiled_build_stride(job)) {
        tile_suffix suffix = tile_suffix_of(job->tiles, tile);
        ok = check_path(job, naming_path(job, layer, suffix.text), error) &&
             prj_check(job, layer, suffix.text, error);
    }
    return ok && (!job->tiles.is_split || !mosaic_suits(layer->format->name) ||
                  check_path(job, sidecar_mosaic_path("", layer->stem, &job->strings), error));
}

bool inputs_check_spared(export_job *job, terrain_error **error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < job->layers.count; i++) {
        ok = check_layer_paths(job, &job->layers.items[i], error);
    }
    for (size_t i = 0; ok && i < job->shapes.count; i++) {
        ok = check_path(job, job->shapes.items[i].path, error) &&
             prj_check_shapes(job, &job->shapes.items[i], error);
    }
    if (ok && job_has_sidecar(job)) {
        const char *tool = job->preset ? job->preset->name : NULL;
        ok = check_path(job, sidecar_path(job->folder, describe_name(job), tool, &job->strings),
                        error);
    }
    const preset_extra *extra = job->preset ? job->preset->extras : NULL;
    for (; ok && extra && extra->ending; extra++) {
        ok = check_path(job, naming_extra_path(job, extra->ending), error);
    }
    return ok;
}
