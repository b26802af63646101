#include "export/export.h"

#include "base/observer.h"
#include "base/text.h"
#include "export/bands.h"
#include "export/files.h"
#include "export/layers.h"

#include <inttypes.h>
#include <stdlib.h>

static void warn_of_losses(const export_job *job, const export_layer *layer)
{
    if (layer->clipped) {
        observer_warn(job->observer,
                      "\"%s\": %" PRIu64 " samples lie outside the range %s and were clipped",
                      layer->output.name, layer->clipped, range_text(layer->range).text);
    }
    if (layer->voids) {
        observer_warn(job->observer,
                      "\"%s\": %" PRIu64 " samples have no data, which %s stores as 0",
                      layer->output.name, layer->voids, layer->format->name);
    }
}

static bool write_files(export_job *job, terrain_error **error)
{
    if (!bands_prepare(job, job->area, error)) {
        return false;
    }
    bool reads_twice = bands_must_measure(job) && bands_in(job, job->area) > 1;
    evaluation_expect(job->evaluation, window_samples(job->area) * (reads_twice ? 2 : 1));
    if (!bands_measure(job, error) || !files_write(job, job->area, "", error)) {
        return false;
    }
    for (size_t i = 0; i < job->layers.count; i++) {
        warn_of_losses(job, &job->layers.items[i]);
    }
    return true;
}

static bool answer(const export_job *job, terrain_error **error)
{
    char **report = job->options->report;
    char **profile = job->options->request->profile;
    if (report && !(*report = text_from_json(json_pack("{sO}", "files", job->files), error))) {
        return false;
    }
    if (profile && !(*profile = text_from_json(evaluation_profile(job->evaluation), error))) {
        if (report) {
            free(*report);
            *report = NULL;
        }
        return false;
    }
    return true;
}

static void release(export_job *job)
{
    if (job->evaluation) {
        evaluation_end(job->evaluation);
    }
    for (size_t i = 0; i < job->layers.count; i++) {
        free(job->layers.items[i].samples);
    }
    free(job->layers.items);
    arena_free(&job->strings);
    json_decref(job->files);
}

bool export_graph(terrain_context *context, const graph *source, window area,
                  const terrain_export_options *options, terrain_error **error)
{
    export_job job = {
        .source = source,
        .options = options,
        .observer = &options->request->observer,
        .area = area,
        .windowed = !window_equal(area, source->world.window),
        .files = json_array(),
    };
    if (layers_choose(&job, error)) {
        job.evaluation = evaluation_begin(context, source, job.observer,
                                          options->request->profile != NULL, error);
    }
    bool ok = job.evaluation && write_files(&job, error) && answer(&job, error);
    release(&job);
    return ok;
}
