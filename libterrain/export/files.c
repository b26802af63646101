#include "export/files.h"

#include "base/observer.h"
#include "base/text.h"
#include "export/bands.h"
#include "export/destination.h"
#include "export/survey.h"

#include <stdlib.h>

typedef struct {
    export_layer *layer;
    char *path;
    destination destination;
    raster_writer *writer;
} open_file;

static raster_layout layout_of(const open_file *file, window area)
{
    return (raster_layout){
        .name = file->destination.name,
        .columns = area.columns,
        .rows = area.rows,
        .channels = file->layer->channels,
        .range = file->layer->range,
        .x = coordinate_to_metres(window_x(area, 0)),
        .y = coordinate_to_metres(window_y(area, 0)),
        .spacing_x = lattice_spacing_x(area.lattice),
        .spacing_y = lattice_spacing_y(area.lattice),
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
    if (!destination_open(&file->destination, job->options, file->path, layer->format->seeks,
                          error)) {
        return false;
    }
    raster_layout layout = layout_of(file, area);
    file->writer = raster_writer_begin(layer->format, &layout, file->destination.stream, error);
    return file->writer != NULL;
}

static bool write_held_band(const export_job *job, open_file *file, terrain_error **error)
{
    export_layer *layer = file->layer;
    window held = job->held;
    if (layer->channels == 1 && !layer->format->keeps_voids) {
        survey_losses(layer->samples, (size_t)window_samples(held), layer->range, &layer->clipped,
                      &layer->voids);
    }
    return layer->format->write(file->writer, (raster_band){layer->samples, held.rows}, error);
}

static bool write_bands(export_job *job, open_file *files, window area, terrain_error **error)
{
    for (int64_t band = 0; band < bands_in(job, area); band++) {
        if (!bands_read(job, area, band, error)) {
            return false;
        }
        for (size_t i = 0; i < job->layers.count; i++) {
            if (!write_held_band(job, &files[i], error)) {
                return false;
            }
        }
    }
    return true;
}

static bool describe(export_job *job, const open_file *file, window area, terrain_error **error)
{
    const export_layer *layer = file->layer;
    json_t *entry = json_pack("{ss ss ss sI sI sI}", "output", layer->output.name, "format",
                              layer->format->name, "media_type", layer->format->media_type, "bytes",
                              (json_int_t)file->destination.bytes, "columns",
                              (json_int_t)area.columns, "rows", (json_int_t)area.rows);
    json_object_set_new(entry, "path", json_string(file->path));
    if (layer->channels == 1 && layer->format->needs_range) {
        json_object_set_new(entry, "range", json_pack("[ff]", layer->range.low, layer->range.high));
        json_object_set_new(entry, "range_text", json_string(range_text(layer->range).text));
    }
    return json_array_append_new(job->files, entry) == 0 || fail_no_memory(error);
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
    ok = ok && write_bands(job, files, area, error);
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
