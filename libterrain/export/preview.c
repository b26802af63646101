#include "export/preview.h"

#include "base/file.h"
#include "export/destination.h"
#include "export/layers.h"
#include "export/naming.h"
#include "export/report.h"
#include "export/scenery.h"

#include <stdlib.h>
#include <strings.h>

bool preview_is_wanted(const export_job *job)
{
    return job->options->format && strcasecmp(job->options->format, "preview") == 0;
}

static op_type type_of(node_link link)
{
    return op_port_at(link.node->op, (size_t)link.port)->type;
}

// A selected field is shown bare, since the graph's colours belong to other heights.
static bool choose_outputs(const export_job *job, export_layer *layer, terrain_error **error)
{
    const char *select = job->options->select;
    if (select && !graph_select(job->source, select, &layer->output, error)) {
        return false;
    }
    if (!select || type_of(layer->output.link) == OP_COLORS) {
        layer->texture = select ? layer->output.link : layers_texture(job->source);
        if (!graph_select(job->source, layers_height_name(job->source), &layer->output, error)) {
            return false;
        }
    }
    return type_of(layer->output.link) == OP_FIELD ||
           fail(error, TERRAIN_BAD_INPUT, "a preview needs heights, and \"%s\" is not a field",
                layer->output.name);
}

bool preview_choose(export_job *job, terrain_error **error)
{
    if (job->preset || job_is_tiled(job)) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "a preview is one picture, without a preset or tiles");
    }
    const char *extension = job->options->path ? path_extension(job->options->path) : NULL;
    if (extension && strcasecmp(extension, "png") != 0) {
        return fail(error, TERRAIN_BAD_INPUT, "a preview is a PNG, so its name cannot end in .%s",
                    extension);
    }
    export_layer layer = {.format = &format_png, .channels = 4};
    if (!choose_outputs(job, &layer, error)) {
        return false;
    }
    layer.output.name = "preview";
    return naming_place_layer(job, &layer, error) &&
           (LIST_PUSH(&job->layers, layer) || fail_no_memory(error));
}

static const node_value *plain_setting(const node *maker, const char *name)
{
    int index = op_setting_index(maker->op, name);
    return index < 0 || maker->values[index].link.node ? NULL : &maker->values[index];
}

// Later nodes overrule earlier ones, but for the sea that the colours show.
static scenery scenery_of(const graph *source, const export_layer *layer)
{
    scenery subject = {layer->output.link, layer->texture, .sea_level = SCENERY_NO_SEA};
    for (size_t i = 0; i < source->node_count; i++) {
        const node *each = source->nodes[i];
        bool paints = layer->texture.node && op_port_at(each->op, 0)->type == OP_COLORS;
        const node_value *sea = plain_setting(each, "sea_level");
        if (sea && sea->given && (paints || !subject.paints_sea)) {
            subject.sea_level = sea->numbers[0];
            subject.paints_sea = paints;
        }
        if (paints && plain_setting(each, "shading")) {
            subject.painted_light = node_number(each, "shading");
        }
    }
    return subject;
}

static bool write_png(const destination *file, const float *pixels, terrain_error **error)
{
    raster_layout layout = {file->name, SCENERY_COLUMNS, SCENERY_ROWS, .channels = 4,
                            .range = {0, 1}};
    raster_writer *writer = raster_writer_begin(&format_png, &layout, file->stream, error);
    bool ok = writer && format_png.write(writer, (raster_band){pixels, SCENERY_ROWS}, error) &&
              raster_writer_finish(writer, error);
    raster_writer_free(writer);
    return ok;
}

static bool describe(export_job *job, const char *path, uint64_t bytes, terrain_error **error)
{
    json_t *entry = report_add_file(job->files, path, "png", format_png.media_type, bytes, error);
    json_object_update_new(entry, json_pack("{ss si si}", "output", "preview", "columns",
                                            SCENERY_COLUMNS, "rows", SCENERY_ROWS));
    return entry != NULL;
}

bool preview_write(export_job *job, terrain_error **error)
{
    export_layer *layer = &job->layers.items[0];
    const char *path = layer->stem ? job_text(job, "%s%s", layer->stem, layer->ending) : NULL;
    if (layer->stem && !path) {
        return fail_no_memory(error);
    }
    scenery subject = scenery_of(job->source, layer);
    layer->samples = scenery_draw(job->evaluation, &subject, job->area, error);
    destination file = {0};
    bool ok = layer->samples && destination_open(&file, job->options, path, false, error) &&
              write_png(&file, layer->samples, error) && destination_publish(&file, error) &&
              describe(job, path, file.bytes, error);
    destination_close(&file);
    return ok;
}
