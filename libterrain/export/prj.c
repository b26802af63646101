#include "export/prj.h"

#include "base/file.h"
#include "base/observer.h"
#include "export/place.h"
#include "export/shapes.h"
#include "io/gis/crs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PRJ = 1 << 16 };

static bool has_prj(const export_layer *layer)
{
    return layer->format->needs_prj && layer->stem;
}

// Finds the .prj through which a CSV would be read, or NULL. False for lack of memory.
static bool find_for_table(export_job *job, const export_shapes *file, const char **found)
{
    static const char *const endings[] = {PRJ_ENDING, ".PRJ"};
    bool is_table = file->path && strcmp(file->format->name, "csv") == 0;
    *found = NULL;
    for (size_t i = 0; is_table && !*found && i < COUNT_OF(endings); i++) {
        const char *extension = path_extension(file->path);
        int stem = (int)(extension ? (size_t)(extension - 1 - file->path) : strlen(file->path));
        const char *path = arena_format(&job->strings, "%.*s%s", stem, file->path, endings[i]);
        if (!path) {
            return false;
        }
        *found = file_facts_of(path).is_regular ? path : NULL;
    }
    return true;
}

bool prj_prepare(export_job *job, terrain_error **error)
{
    bool is_needed = false;
    for (size_t i = 0; i < job->shapes.count; i++) {
        const char *beside;
        if (!find_for_table(job, &job->shapes.items[i], &beside)) {
            return fail_no_memory(error);
        }
        is_needed |= beside != NULL;
    }
    for (size_t i = 0; i < job->layers.count; i++) {
        is_needed |= has_prj(&job->layers.items[i]);
    }
    if (!is_needed) {
        return true;
    }
    char *system = place_system(&job->source->world, job->area);
    if (!system) {
        return fail_no_memory(error);
    }
    terrain_error *cause = NULL;
    errno = 0;
    char *text = *system ? crs_to_wkt(system, CRS_ESRI, &cause) : NULL;
    job->prj = text ? arena_strdup(&job->strings, text) : NULL;
    bool ok = (text ? job->prj != NULL : errno != ENOMEM) || fail_no_memory(error);
    if (ok && cause) {
        observer_warn(job->observer, "there will be no .prj file: %s",
                      terrain_error_message(cause));
    }
    terrain_error_free(cause);
    free(text);
    free(system);
    return ok;
}

static const char *path_with(export_job *job, const export_layer *layer, const char *suffix,
                             const char *ending)
{
    return arena_format(&job->strings, "%s%s%s", layer->stem, suffix, ending);
}

// Several formats name their .prj alike, so roads.shp and roads.asc would share one.
static bool is_anothers(export_job *job, const export_layer *layer, const char *suffix,
                        const char *path)
{
    static const char *const others[] = {".shp", ".hdr", ".sdat"};
    if (!file_facts_of(path).exists) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const char *other = path_with(job, layer, suffix, others[i]);
        if (other && file_facts_of(other).exists) {
            return true;
        }
    }
    // A table is its owner unless it came with the raster that is being replaced.
    const char *table = path_with(job, layer, suffix, ".csv");
    const char *raster = path_with(job, layer, suffix, layer->ending);
    return (table && raster && file_facts_of(table).exists && !file_facts_of(raster).exists) ||
           graph_reads_file(job->source, path);
}

static bool names_our_system(const export_job *job, const char *path)
{
    size_t length;
    char *text = job->prj ? file_read(path, LONGEST_PRJ, &length, NULL) : NULL;
    bool is_same = text && crs_same(text, job->prj);
    free(text);
    return is_same;
}

static bool refuse_clash(const char *path, terrain_error **error)
{
    return fail_at(error, TERRAIN_BAD_INPUT, (error_place){.file = path},
                   "belongs to another file, so it will not be replaced, and it would give the "
                   "new one the wrong coordinate system; choose another name");
}

bool prj_check(export_job *job, const export_layer *layer, const char *suffix,
               terrain_error **error)
{
    if (!has_prj(layer)) {
        return true;
    }
    const char *path = path_with(job, layer, suffix, PRJ_ENDING);
    if (!path) {
        return fail_no_memory(error);
    }
    return !is_anothers(job, layer, suffix, path) || names_our_system(job, path) ||
           refuse_clash(path, error);
}

bool prj_check_shapes(export_job *job, const export_shapes *file, terrain_error **error)
{
    const char *path;
    if (!find_for_table(job, file, &path)) {
        return fail_no_memory(error);
    }
    return !path || (shapes_go_on_map(job) && names_our_system(job, path)) ||
           refuse_clash(path, error);
}

// GeoTIFF has no keys for some projections, such as a rotated pole or HEALPix.
static const char *system_beyond_keys(const export_job *job, const export_layer *layer)
{
    const georeference *place = job->source->world.georeference;
    bool is_lost = place && *place->system && !place->keys.directory_count &&
                   strcmp(layer->format->name, "tif") == 0;
    return is_lost ? place->system : NULL;
}

// Where GDAL keeps such a system.
static bool aux_write(export_job *job, const export_layer *layer, const char *suffix,
                      const char *system, terrain_error **error)
{
    const char *raster = layer->stem ? path_with(job, layer, suffix, layer->ending) : "";
    const char *path = raster ? arena_format(&job->strings, "%s.aux.xml", raster) : NULL;
    if (!path) {
        return fail_no_memory(error);
    }
    file_facts old = file_facts_of(raster);
    if (!layer->stem || (old.exists && !old.is_regular)) {
        observer_warn(job->observer, "a GeoTIFF cannot hold this coordinate system, and a stream "
                                     "has no .aux.xml file to state it; write to a file");
        return true;
    }
    destination *file = batch_open(&job->batch, path, false, error);
    if (file) {
        sink_text(&file->out, "<PAMDataset>\n  <SRS>");
        sink_xml(&file->out, system);
        sink_text(&file->out, "</SRS>\n</PAMDataset>\n");
    }
    written_file described = {path, "aux", "application/xml", .output = layer->output.name,
                              .layer = NO_LAYER};
    return file && batch_finish(&job->batch, file, described, job_has_sidecar(job), error);
}

bool prj_write(export_job *job, const export_layer *layer, const char *suffix,
               terrain_error **error)
{
    if (!has_prj(layer)) {
        const char *system = system_beyond_keys(job, layer);
        return !system || aux_write(job, layer, suffix, system, error);
    }
    const char *path = path_with(job, layer, suffix, PRJ_ENDING);
    const char *raster = path_with(job, layer, suffix, layer->ending);
    if (!path || !raster) {
        return fail_no_memory(error);
    }
    file_facts old = file_facts_of(raster);
    if ((old.exists && !old.is_regular) || is_anothers(job, layer, suffix, path)) {
        return true;
    }
    if (job->prj) {
        written_file described = {path, "prj", "text/plain", .output = layer->output.name,
                                  .layer = NO_LAYER};
        return batch_add_text(&job->batch, described, job->prj, job_has_sidecar(job), error);
    }
    if (!old.exists && file_facts_of(path).exists) {
        observer_warn(job->observer, "%s was there before, and a GIS will apply it to %s", path,
                      path_name(raster));
    }
    return !old.exists || LIST_PUSH(&job->batch.outdated, path) || fail_no_memory(error);
}
