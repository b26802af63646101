#include "export/export.h"

#include "base/observer.h"
#include "base/pages.h"
#include "base/text.h"
#include "export/bands.h"
#include "export/files.h"
#include "export/layers.h"
#include "export/naming.h"
#include "export/points.h"
#include "export/presets.h"
#include "export/preview.h"
#include "export/report.h"
#include "export/sidecar.h"
#include "export/tiled.h"
#include "export/tiles.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static bool check_options(const export_job *job, terrain_error **error)
{
    const terrain_export_options *options = job->options;
    if (!options->path == !options->write || (options->path && !*options->path)) {
        return fail(error, TERRAIN_BAD_INPUT, "an export needs either a path or a write function");
    }
    if (!options->path && (options->preset || job_is_tiled(job))) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "a preset or tiles make several files, so they need a folder, not a stream");
    }
    const double *range = options->range;
    if (range && !(range[0] < range[1] && isfinite(range[1] - range[0]))) {
        return fail(error, TERRAIN_BAD_INPUT, "the range %g:%g must be finite and rise", range[0],
                    range[1]);
    }
    return options->mesh_error >= 0 ||
           fail(error, TERRAIN_BAD_INPUT, "the mesh error must be 0 m or more");
}

static bool decide(export_job *job, terrain_error **error)
{
    if (!check_options(job, error) || !preset_adopt(job, error) || !tiles_check(job, error) ||
        (job->preset && !preset_check_size(job, error)) || !naming_begin(job, error) ||
        !(preview_is_wanted(job) ? preview_choose(job, error) : layers_choose(job, error))) {
        return false;
    }
    return job->layers.count > 0 || !job_is_tiled(job) ||
           fail(error, TERRAIN_BAD_INPUT, "shapes are not split into tiles; select a raster too");
}

static bool measure(export_job *job, terrain_error **error)
{
    if (job->layers.count == 0) {
        return true;
    }
    bool measures = bands_must_measure(job);
    if (!bands_prepare(job, measures ? job->area : tile_window(job, 0), error)) {
        return false;
    }
    int passes = measures && (job_is_tiled(job) || bands_in(job, job->area) > 1);
    passes += job_is_tiled(job) ? 0 : files_passes(job, job->area);
    evaluation_expect(job->evaluation, window_samples(job->area) * passes);
    return bands_measure(job, error);
}

static bool write_model(export_job *job, terrain_error **error)
{
    const preset *tool = job->preset;
    if (!tool || !tool->model) {
        return true;
    }
    preset_facts facts = preset_facts_of(job);
    const char *path = job_text(job, "%s%s.%s", job->folder, job->name, tool->model_extension);
    return report_write_text(job->files, path, tool->model_extension, "application/xml",
                             facts.file ? tool->model(&facts) : NULL, error);
}

static bool write_whole(export_job *job, terrain_error **error)
{
    return files_write(job, job->area, "", error) && points_write(job, error) &&
           write_model(job, error);
}

static bool write_with_sidecar(export_job *job, json_t *report, terrain_error **error)
{
    json_t *plan = sidecar_plan(job, error);
    bool ok = plan && (job_is_tiled(job) ? tiled_write(job, plan, error) : write_whole(job, error));
    if (ok && !job->options->shard_count) {
        ok = sidecar_write(job->folder, plan, job->files, job->files, error);
        json_object_set(report, "settings", json_object_get(plan, "settings"));
        json_object_set(report, "instructions", json_object_get(plan, "instructions"));
    }
    json_decref(plan);
    return ok;
}

static void warn_of_losses(const export_job *job, const export_layer *layer)
{
    if (layer->clipped && layer->range.low < layer->range.high) {
        observer_warn(job->observer,
                      "\"%s\": %" PRIu64 " samples lie outside the range %s and were clipped",
                      layer->output.name, layer->clipped, range_text(layer->range).text);
    }
    if (layer->voids) {
        observer_warn(job->observer,
                      "\"%s\": %" PRIu64 " samples have no data, which %s stores as %s",
                      layer->output.name, layer->voids, layer->format->name,
                      layer->format->needs_range ? "0, the bottom of the range" : "0 m");
    }
}

static bool write_files(export_job *job, json_t *report, terrain_error **error)
{
    if (preview_is_wanted(job)) {
        return preview_write(job, error);
    }
    bool has_sidecar = job->preset || job_is_tiled(job);
    if (!measure(job, error) ||
        !(has_sidecar ? write_with_sidecar(job, report, error) : write_whole(job, error))) {
        return false;
    }
    for (size_t i = 0; i < job->layers.count; i++) {
        warn_of_losses(job, &job->layers.items[i]);
    }
    return true;
}

static bool answer(const export_job *job, json_t *report, terrain_error **error)
{
    char **report_text = job->options->report, **profile_text = job->options->request->profile;
    char *files = report_text ? text_from_json(json_incref(report), NULL) : NULL;
    char *times = profile_text ? text_from_json(evaluation_profile(job->evaluation), NULL) : NULL;
    if ((report_text && !files) || (profile_text && !times)) {
        free(files);
        free(times);
        return fail_no_memory(error);
    }
    if (report_text) {
        *report_text = files;
    }
    if (profile_text) {
        *profile_text = times;
    }
    return true;
}

static void release(export_job *job)
{
    if (job->evaluation) {
        evaluation_end(job->evaluation);
    }
    for (size_t i = 0; i < job->layers.count; i++) {
        pages_free(job->layers.items[i].samples);
        pages_free(job->layers.items[i].texture_samples);
    }
    free(job->layers.items);
    free(job->shapes.items);
    arena_free(&job->strings);
}

bool export_graph(terrain_context *context, const graph *source, window area,
                  const terrain_export_options *options, terrain_error **error)
{
    json_t *report = json_pack("{s[]}", "files");
    export_job job = {
        .source = source,
        .options = options,
        .observer = &options->request->observer,
        .area = area,
        .windowed = !window_equal(area, source->world.window),
        .vertex_layout = source->world.vertex_layout,
        .files = json_object_get(report, "files"),
    };
    if (decide(&job, error) && observer_progress(job.observer, "starting", 0, error)) {
        job.evaluation = evaluation_begin(context, source, job.observer,
                                          options->request->profile != NULL, error);
    }
    bool ok = job.evaluation && write_files(&job, report, error) && answer(&job, report, error);
    release(&job);
    json_decref(report);
    return ok;
}
