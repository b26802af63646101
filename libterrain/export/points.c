#include "export/points.h"

#include "export/destination.h"
#include "export/presets.h"
#include "export/report.h"

#include <stdlib.h>

static shapes_axes axes_of(export_job *job)
{
    if (job->preset && job->preset->axes) {
        preset_facts facts = preset_facts_of(job);
        return job->preset->axes(&facts);
    }
    const world *whole = &job->source->world;
    if (job->preset || !whole->georeference) {
        return SHAPES_WORLD_AXES;
    }
    const georeference *place = whole->georeference;
    double scale_x = place->cell_x / lattice_spacing_x(whole->source.lattice);
    double scale_y = place->cell_y / lattice_spacing_y(whole->source.lattice);
    double x = coordinate_to_metres(window_x(whole->source, 0));
    double y = coordinate_to_metres(window_y(whole->source, 0));
    return (shapes_axes){{{scale_x, 0, 0, place->west + place->cell_x / 2 - scale_x * x},
                          {0, scale_y, 0, place->north - place->cell_y / 2 - scale_y * y},
                          {0, 0, 1, 0}},
                         1};
}

static bool put_text(export_job *job, const export_shapes *file, const char *text, size_t length,
                     terrain_error **error)
{
    destination place;
    bool ok =
        destination_open(&place, job->options, file->path, false, error) &&
        (fwrite(text, 1, length, place.stream) == length || fail_writing(error, place.name)) &&
        destination_publish(&place, error);
    destination_close(&place);
    json_t *entry =
        ok ? report_add_file(job->files, file->path, file->geojson ? "geojson" : "csv",
                             file->geojson ? "application/geo+json" : "text/csv", length, error)
           : NULL;
    json_object_set_new(entry, "output", json_string(file->output.name));
    return entry != NULL;
}

static bool write_one(export_job *job, const export_shapes *file, terrain_error **error)
{
    const void *bytes;
    size_t size, length;
    if (!evaluation_read_data(job->evaluation, file->output.link, job->area, &bytes, &size,
                              error)) {
        return false;
    }
    shapes all = shapes_view(bytes, size);
    char *text = file->geojson ? shapes_to_geojson(all, axes_of(job), &length, error)
                               : shapes_to_csv(all, axes_of(job), &length, error);
    bool ok = text && put_text(job, file, text, length, error);
    free(text);
    return ok;
}

bool points_write(export_job *job, terrain_error **error)
{
    for (size_t i = 0; i < job->shapes.count; i++) {
        if (!write_one(job, &job->shapes.items[i], error)) {
            return false;
        }
    }
    return true;
}
