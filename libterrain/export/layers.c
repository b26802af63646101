#include "export/layers.h"

#include "export/formats.h"

#include <math.h>
#include <string.h>

static const op_port *port_of(const graph_output *output)
{
    return op_port_at(output->link.node->op, (size_t)output->link.port);
}

static bool is_height(const graph_output *output)
{
    return output->role == ROLE_HEIGHT || strcmp(output->name, "height") == 0;
}

static bool writes_folder(const terrain_export_options *options)
{
    return options->path && options->path[strlen(options->path) - 1] == '/';
}

static bool choose_format(const export_job *job, export_layer *layer, terrain_error **error)
{
    const terrain_export_options *options = job->options;
    const char *name = options->format;
    if (!name && options->path) {
        name = path_extension(options->path);
    }
    name = name ? name : layer->output.format;
    layer->format = format_find(name ? name : "png", error);
    if (layer->format && layer->channels == 4 && !layer->format->takes_colors) {
        return fail(error, TERRAIN_BAD_INPUT, "\"%s\" is a colour, which %s cannot hold; use png",
                    layer->output.name, layer->format->name);
    }
    return layer->format != NULL;
}

static bool choose_range(const export_job *job, export_layer *layer, const double *given,
                         terrain_error **error)
{
    const op_port *port = port_of(&layer->output);
    if (layer->channels == 4) {
        layer->range = (value_range){0, 1};
    } else if (!layer->format->needs_range) {
        layer->range = layer->format->fixed_range;
    } else if (given) {
        layer->range = (value_range){given[0], given[1]};
    } else if (layer->output.has_range) {
        layer->range = (value_range){layer->output.range[0], layer->output.range[1]};
    } else if (port->min < port->max) {
        layer->range = (value_range){port->min, port->max};
    } else if (job->windowed) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "a part of the world needs a range for \"%s\" as %s, so that all parts share "
                    "their codes; give --range LO:HI or the output's \"range\", or use f32",
                    layer->output.name, layer->format->name);
    } else {
        layer->measures_range = true;
    }
    return true;
}

static const char *base_name(export_job *job)
{
    if (job->options->name) {
        return job->options->name;
    }
    const char *name = job->source->name ? job->source->name : "terrain";
    const char *slash = strrchr(name, '/');
    name = slash ? slash + 1 : name;
    const char *extension = path_extension(name);
    return extension ? job_text(job, "%.*s", (int)(extension - 1 - name), name) : name;
}

static const char *stem_in_folder(export_job *job, const char *output)
{
    const char *base = base_name(job);
    if (!base || strcmp(output, "height") == 0) {
        return base ? job_text(job, "%s%s", job->options->path, base) : NULL;
    }
    return job_text(job, "%s%s-%s", job->options->path, base, output + (output[0] == '@'));
}

static bool choose_path(export_job *job, export_layer *layer, terrain_error **error)
{
    const char *path = job->options->path;
    if (!path) {
        return true;
    }
    if (writes_folder(job->options)) {
        layer->stem = stem_in_folder(job, layer->output.name);
        layer->ending = job_text(job, ".%s", layer->format->extension);
    } else {
        const char *extension = path_extension(path);
        layer->ending = extension ? extension - 1 : path + strlen(path);
        layer->stem = job_text(job, "%.*s", (int)(layer->ending - path), path);
    }
    return (layer->stem && layer->ending) || fail_no_memory(error);
}

static bool add_output(export_job *job, const graph_output *output, const double *range,
                       terrain_error **error)
{
    if (port_of(output)->type == OP_SHAPES) {
        return fail(error, TERRAIN_BAD_INPUT, "\"%s\" is shapes, not a raster", output->name);
    }
    export_layer layer = {.output = *output,
                          .channels = port_of(output)->type == OP_COLORS ? 4 : 1};
    return choose_format(job, &layer, error) && choose_range(job, &layer, range, error) &&
           choose_path(job, &layer, error) &&
           (LIST_PUSH(&job->layers, layer) || fail_no_memory(error));
}

static bool check_options(const terrain_export_options *options, terrain_error **error)
{
    if (!options->path == !options->write || (options->path && !*options->path)) {
        return fail(error, TERRAIN_BAD_INPUT, "an export needs either a path or a write function");
    }
    const double *range = options->range;
    if (range && !(range[0] < range[1] && isfinite(range[1] - range[0]))) {
        return fail(error, TERRAIN_BAD_INPUT, "the range %g:%g must be finite and rise", range[0],
                    range[1]);
    }
    return true;
}

bool layers_choose(export_job *job, terrain_error **error)
{
    const terrain_export_options *options = job->options;
    if (!check_options(options, error)) {
        return false;
    }
    if (options->select || !writes_folder(options) || job->source->output_count < 2) {
        graph_output output;
        return graph_select(job->source, options->select, &output, error) &&
               add_output(job, &output, options->range, error);
    }
    for (size_t i = 0; i < job->source->output_count; i++) {
        const graph_output *output = &job->source->outputs[i];
        if (!add_output(job, output, is_height(output) ? options->range : NULL, error)) {
            return false;
        }
    }
    return true;
}
