#include "export/naming.h"

#include "base/file.h"

#include <string.h>

bool naming_fills_folder(const export_job *job)
{
    return job->options->path && (job->preset || !*basename(job->options->path));
}

static const char *without_extension(export_job *job, const char *name)
{
    const char *extension = path_extension(name);
    return extension ? job_text(job, "%.*s", (int)(extension - 1 - name), name) : name;
}

static const char *name_in_folder(export_job *job)
{
    if (job->options->name) {
        return job->options->name;
    }
    return job->source->name ? without_extension(job, basename(job->source->name)) : "terrain";
}

bool naming_begin(export_job *job, terrain_error **error)
{
    const char *path = job->options->path;
    if (!path) {
        return true;
    }
    if (naming_fills_folder(job)) {
        job->folder = job_text(job, "%s%s", path, *basename(path) ? "/" : "");
        job->name = name_in_folder(job);
    } else {
        job->folder = job_text(job, "%.*s", (int)(basename(path) - path), path);
        job->name = without_extension(job, basename(path));
    }
    if (!job->folder || !job->name) {
        return fail_no_memory(error);
    }
    json_t *as_json = json_string(job->name);
    bool has_sidecar = job->preset || job_is_tiled(job);
    bool ok = !strchr(job->name, '/') && (as_json || !has_sidecar);
    json_decref(as_json);
    return ok || fail(error, TERRAIN_BAD_INPUT, "the files' name must be UTF-8, with no '/'");
}

bool naming_check_not_read(const export_job *job, const char *path, terrain_error **error)
{
    return !graph_reads_file(job->source, path) ||
           fail_at(error, TERRAIN_BAD_INPUT, (error_place){.file = path},
                   "is the graph or a file that it reads, so it will not be replaced; choose "
                   "another path");
}

static const char *stem_for(export_job *job, const char *output, bool is_height)
{
    if (is_height || !naming_fills_folder(job)) {
        return job_text(job, "%s%s", job->folder, job->name);
    }
    char *stem =
        (char *)job_text(job, "%s%s-%s", job->folder, job->name, output + (*output == '@'));
    // A node inside a subgraph is called "instance/node".
    for (char *slash; stem && (slash = strchr(stem + strlen(job->folder), '/'));) {
        *slash = '-';
    }
    return stem;
}

static const char *ending_for(export_job *job, const char *extension)
{
    if (naming_fills_folder(job)) {
        return job_text(job, ".%s", extension);
    }
    return basename(job->options->path) + strlen(job->name);
}

static bool check_unique(const export_job *job, const export_layer *layer, terrain_error **error)
{
    for (size_t i = 0; i < job->layers.count; i++) {
        const export_layer *other = &job->layers.items[i];
        if (strcmp(other->stem, layer->stem) == 0 && strcmp(other->ending, layer->ending) == 0) {
            return fail(error, TERRAIN_BAD_INPUT,
                        "\"%s\" and \"%s\" would both be %s%s; rename one", other->output.name,
                        layer->output.name, layer->stem, layer->ending);
        }
    }
    return true;
}

static bool takes_plain_name(const export_job *job, const char *output)
{
    if (job->preset) {
        return job->layers.count == 0 || strcmp(output, job->layers.items[0].output.name) == 0;
    }
    return strcmp(output, "height") == 0;
}

bool naming_place_layer(export_job *job, export_layer *layer, terrain_error **error)
{
    if (!job->options->path) {
        return true;
    }
    layer->stem = stem_for(job, layer->output.name, takes_plain_name(job, layer->output.name));
    if (layer->stem && layer->conversion == CONVERT_TO_CHANNEL) {
        layer->stem = job_text(job, "%s-%c", layer->stem, "rgba"[layer->channel]);
    }
    layer->ending = ending_for(job, layer->format->extension);
    const char *path =
        layer->stem && layer->ending ? job_text(job, "%s%s", layer->stem, layer->ending) : NULL;
    return path ? check_unique(job, layer, error) &&
                      (job_is_tiled(job) || naming_check_not_read(job, path, error))
                : fail_no_memory(error);
}

bool naming_place_shapes(export_job *job, export_shapes *file, terrain_error **error)
{
    if (!job->options->path) {
        return true;
    }
    const char *stem = stem_for(job, file->output.name, false);
    const char *ending = ending_for(job, file->geojson ? "geojson" : "csv");
    file->path = stem && ending ? job_text(job, "%s%s", stem, ending) : NULL;
    return file->path ? naming_check_not_read(job, file->path, error) : fail_no_memory(error);
}
