#include "export/sidecar.h"

#include "base/members.h"
#include "base/text.h"
#include "export/mosaic.h"
#include "export/place.h"
#include "export/presets.h"
#include "export/report.h"
#include "export/tiles.h"

#include <stdlib.h>
#include <string.h>

static hash add_link(hash key, node_link link)
{
    return link.node ? HASH_ADD(HASH_ADD(key, link.node->key), link.port) : key;
}

// Of what decides the files' contents and is not in the rest of the plan.
static hash build_key(const export_job *job)
{
    hash key = hash_add_text((hash){0}, TERRAIN_VERSION);
    key = HASH_ADD(HASH_ADD(key, job->area), job->options->mesh_error);
    for (size_t i = 0; i < job->layers.count; i++) {
        const export_layer *layer = &job->layers.items[i];
        key = add_link(add_link(key, layer->output.link), layer->texture);
        key = HASH_ADD(HASH_ADD(key, layer->range), layer->conversion);
    }
    for (size_t i = 0; i < job->shapes.count; i++) {
        const export_shapes *file = &job->shapes.items[i];
        key = hash_add_text(add_link(key, file->output.link), basename(file->path));
    }
    return key;
}

static json_t *describe_layers(const export_job *job)
{
    json_t *layers = json_array();
    for (size_t i = 0; i < job->layers.count; i++) {
        const export_layer *layer = &job->layers.items[i];
        bool has_range = layer->channels == 1 && layer->format->needs_range;
        json_t *range = has_range ? json_pack("[ff]", layer->range.low, layer->range.high) : NULL;
        json_array_append_new(
            layers, json_pack("{ss ss ss ss si so*}", "output", layer->output.name, "stem",
                              basename(layer->stem), "ending", layer->ending, "format",
                              layer->format->name, "channels", layer->channels, "range", range));
    }
    return layers;
}

static json_t *describe_grid(const export_job *job)
{
    window area = job->area;
    georeference place = place_of(&job->source->world, area, (node_link){0});
    char *system = place_system_name(&job->source->world);
    if (!system) {
        return NULL;
    }
    json_t *grid = json_pack(
        "{s[II] ss s[ff] s[ff] s[ffffff] ss*}", "resolution", (json_int_t)area.columns,
        (json_int_t)area.rows, "layout", job->vertex_layout ? "vertex" : "cell",
        "north_west_sample", coordinate_to_metres(window_x(area, 0)),
        coordinate_to_metres(window_y(area, 0)), "spacing", lattice_spacing_x(area.lattice),
        lattice_spacing_y(area.lattice), "geotransform", place.west, place.cell_x, 0.0, place.north,
        0.0, -place.cell_y, "crs", *system ? system : NULL);
    free(system);
    return grid;
}

static json_t *describe_preset(export_job *job)
{
    preset_facts facts = preset_facts_of(job);
    char *instructions = job->preset->instructions(&facts);
    json_t *described = json_pack("{ss so ss}", "preset", job->preset->name, "settings",
                                  job->preset->settings(&facts), "instructions", instructions);
    free(instructions);
    return described;
}

static json_t *describe_tiles(const export_job *job)
{
    tile_grid tiles = tile_grid_of(job);
    return json_pack("{s{sI sI sb}}", "tiles", "columns", (json_int_t)tiles.columns, "rows",
                     (json_int_t)tiles.rows, "from_south",
                     job->preset && job->preset->tiles_count_from_south);
}

// A lone output is known by its own name, so that several can be built into one folder in turn.
static const char *plan_name(const export_job *job)
{
    return job->layers.count == 1 ? basename(job->layers.items[0].stem) : job->name;
}

json_t *sidecar_plan(export_job *job, terrain_error **error)
{
    json_t *plan = json_pack("{si ss so so}", "version", 1, "name", plan_name(job), "grid",
                             describe_grid(job), "layers", describe_layers(job));
    bool ok = plan && (!job->preset || json_object_update_new(plan, describe_preset(job)) == 0) &&
              (!job_is_tiled(job) || json_object_update_new(plan, describe_tiles(job)) == 0);
    char *text = ok ? text_from_json(json_incref(plan), NULL) : NULL;
    // As a merge reads it back, with rounded numbers, so that both write the same mosaics.
    json_decref(plan);
    plan = text ? text_to_json(text, strlen(text), 0, &(json_error_t){0}) : NULL;
    ok = plan && json_object_set_new(
                     plan, "build",
                     json_string(hash_to_hex(hash_add_text(build_key(job), text)).text)) == 0;
    free(text);
    if (!ok) {
        json_decref(plan);
        fail_no_memory(error);
        return NULL;
    }
    return plan;
}

static int compare_files(const void *a, const void *b)
{
    return strverscmp(text_member(*(json_t *const *)a, "file"),
                      text_member(*(json_t *const *)b, "file"));
}

// A resumed build then gives the same sidecar as one that ran through.
static json_t *sorted_by_name(const json_t *files)
{
    size_t count = json_array_size(files);
    json_t **entries = calloc(count + 1, sizeof(json_t *));
    if (!entries) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        entries[i] = json_array_get(files, i);
    }
    qsort(entries, count, sizeof(json_t *), compare_files);
    json_t *sorted = json_array();
    for (size_t i = 0; sorted && i < count; i++) {
        if (json_array_append_new(sorted, json_deep_copy(entries[i])) != 0) {
            json_decref(sorted);
            sorted = NULL;
        }
    }
    free(entries);
    return sorted;
}

// With no path, so that the folder can move.
static json_t *portable_files(const json_t *files)
{
    static const char *const dropped[] = {"path", "kept", "media_type", "range_text"};
    json_t *copy = sorted_by_name(files);
    for (size_t i = 0; i < json_array_size(copy); i++) {
        for (size_t key = 0; key < COUNT_OF(dropped); key++) {
            json_object_del(json_array_get(copy, i), dropped[key]);
        }
    }
    return copy;
}

bool sidecar_write(const char *folder, const json_t *plan, const json_t *files, json_t *written,
                   terrain_error **error)
{
    json_t *sidecar = json_deep_copy(plan);
    if (json_object_set_new(sidecar, "files", portable_files(files)) != 0) {
        json_decref(sidecar);
        return fail_no_memory(error);
    }
    // Plain NAME.json would replace the graph.
    const char *kind = json_object_get(plan, "preset") ? text_member(plan, "preset") : "tiles";
    char *path = text_format("%s%s.%s.json", folder, text_member(plan, "name"), kind);
    const json_t *listed = json_object_get(sidecar, "files");
    bool ok =
        (!json_object_get(plan, "tiles") || mosaics_write(folder, plan, listed, written, error)) &&
        report_write_text(written, path, "json", "application/json",
                          text_from_json(json_incref(sidecar), NULL), error);
    json_decref(sidecar);
    free(path);
    return ok;
}
