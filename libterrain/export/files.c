#include "export/files.h"

#include "base/text.h"
#include "export/bands.h"
#include "export/destination.h"
#include "export/naming.h"
#include "export/place.h"
#include "export/report.h"
#include "export/tally.h"

#include <stdlib.h>

typedef struct {
    export_layer *layer;
    char *path;
    destination destination;
    raster_writer *writer;
} open_file;

static raster_layout layout_of(const export_job *job, const open_file *file, window area)
{
    return (raster_layout){
        .name = file->destination.name,
        .columns = area.columns,
        .rows = area.rows,
        .channels = file->layer->channels,
        .unit = file->layer->unit,
        .range = file->layer->range,
        .x = coordinate_to_metres(window_x(area, 0)),
        .y = coordinate_to_metres(window_y(area, 0)),
        .spacing_x = lattice_spacing_x(area.lattice),
        .spacing_y = lattice_spacing_y(area.lattice),
        .place = place_of(&job->source->world, area, file->layer->output.link),
        .mesh_error = job->options->mesh_error,
        .textured = file->layer->texture.node != NULL,
    };
}

static bool begin_file(export_job *job, open_file *file, window area, const char *suffix,
                       terrain_error **error)
{
    const export_layer *layer = file->layer;
    if (layer->stem) {
        file->path = text_format("%s%s%s", layer->stem, suffix, layer->ending);
        if (!file->path) {
            return fail_no_memory(error);
        }
    }
    if (job_is_tiled(job) && !naming_check_not_read(job, file->path, error)) {
        return false;
    }
    if (!destination_open(&file->destination, job->options, file->path, layer->format->seeks,
                          error)) {
        return false;
    }
    raster_layout layout = layout_of(job, file, area);
    file->writer = raster_writer_begin(layer->format, &layout, file->destination.stream, error);
    return file->writer != NULL;
}

static bool write_held_band(const export_job *job, open_file *file, terrain_error **error)
{
    export_layer *layer = file->layer;
    window held = job->held;
    if (layer->channels == 1 && !layer->format->keeps_voids) {
        tally_losses(layer->samples, (size_t)window_samples(held), layer->range, &layer->clipped,
                     &layer->voids);
    }
    if (!layer->format->south_first) {
        raster_band band = {layer->samples, held.rows, layer->texture_samples};
        return layer->format->write(file->writer, band, error);
    }
    for (int64_t row = held.rows - 1; row >= 0; row--) {
        raster_band band = {layer->samples + row * held.columns, 1};
        if (!layer->format->write(file->writer, band, error)) {
            return false;
        }
    }
    return true;
}

static bool any_layer_runs(const export_job *job, bool south_first)
{
    for (size_t i = 0; i < job->layers.count; i++) {
        if (job->layers.items[i].format->south_first == south_first) {
            return true;
        }
    }
    return false;
}

int files_passes(const export_job *job, window area)
{
    return any_layer_runs(job, true) && any_layer_runs(job, false) && bands_in(job, area) > 1 ? 2
                                                                                              : 1;
}

static bool write_bands(export_job *job, open_file *files, window area, bool south_first,
                        terrain_error **error)
{
    int64_t bands = any_layer_runs(job, south_first) ? bands_in(job, area) : 0;
    for (int64_t band = 0; band < bands; band++) {
        if (!bands_read(job, area, south_first ? bands - 1 - band : band, error)) {
            return false;
        }
        for (size_t i = 0; i < job->layers.count; i++) {
            if (files[i].layer->format->south_first == south_first &&
                !write_held_band(job, &files[i], error)) {
                return false;
            }
        }
    }
    return true;
}

static bool describe(export_job *job, const open_file *file, window area, terrain_error **error)
{
    const export_layer *layer = file->layer;
    json_t *entry = report_add_file(job->files, file->path, layer->format->name,
                                    layer->format->media_type, file->destination.bytes, error);
    if (!entry) {
        return false;
    }
    int failures = json_object_update_new(
        entry, json_pack("{ss sI sI sI sI sI}", "output", layer->output.name, "layer",
                         (json_int_t)(layer - job->layers.items), "column",
                         (json_int_t)(area.column - job->area.column), "row",
                         (json_int_t)(area.row - job->area.row), "columns",
                         (json_int_t)area.columns, "rows", (json_int_t)area.rows));
    if (layer->channels == 1 && layer->format->needs_range) {
        failures |= json_object_set_new(entry, "range",
                                        json_pack("[ff]", layer->range.low, layer->range.high));
        failures |=
            json_object_set_new(entry, "range_text", json_string(range_text(layer->range).text));
    }
    return !failures || fail_no_memory(error);
}

static bool write_all(export_job *job, open_file *files, window area, const char *suffix,
                      terrain_error **error)
{
    size_t count = job->layers.count;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        files[i].layer = &job->layers.items[i];
        ok = begin_file(job, &files[i], area, suffix, error);
    }
    ok = ok && write_bands(job, files, area, false, error) &&
         write_bands(job, files, area, true, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = raster_writer_finish(files[i].writer, error);
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok = destination_publish(&files[i].destination, error) &&
             describe(job, &files[i], area, error);
    }
    return ok;
}

bool files_write(export_job *job, window area, const char *suffix, terrain_error **error)
{
    if (job->layers.count == 0) {
        return true;
    }
    open_file *files = calloc(job->layers.count, sizeof *files);
    if (!files) {
        return fail_no_memory(error);
    }
    bool ok = write_all(job, files, area, suffix, error);
    for (size_t i = 0; i < job->layers.count; i++) {
        raster_writer_free(files[i].writer);
        destination_close(&files[i].destination);
        free(files[i].path);
    }
    free(files);
    return ok;
}
