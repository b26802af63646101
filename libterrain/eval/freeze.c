#include "eval/freeze.h"

#include "eval/state.h"
#include "io/frozen_file.h"
#include "ops/frozen/port.h"
#include "ops/sheet.h"
#include "ops/solution.h"
#include "ops/stored.h"
#include "ops/surroundings.h"

#include <stdlib.h>
#include <string.h>

enum {
    // Samples kept round the world, so that slopes and small filters at its edge stay as they were.
    MARGIN = 32,
    BAND_SAMPLES = 1 << 22,
};

// A frozen subgraph is not loaded, so its raster would no longer place the files outside it.
static bool holds_landmark_of_others(const graph *source, const char *name)
{
    bool holds = false, has_others = false;
    for (size_t i = 0; i < source->node_count; i++) {
        const node *each = source->nodes[i];
        bool is_inside =
            strncmp(each->name, name, strlen(name)) == 0 && each->name[strlen(name)] == '/';
        holds |= is_inside && each->grid && each->grid->is_landmark;
        has_others |= !is_inside && each->heeds & HEEDS_PLACE;
    }
    return holds && has_others;
}

bool freeze_check(const graph *source, const char *select, terrain_error **error)
{
    if (!select || *select != '@' || strchr(select, '.')) {
        return fail(error, TERRAIN_BAD_INPUT, "freezing takes a whole node: select one as @NAME");
    }
    if (source->world.endless) {
        return fail(error, TERRAIN_BAD_INPUT, "an endless world has no whole that could be frozen");
    }
    if (holds_landmark_of_others(source, select + 1)) {
        return fail(
            error, TERRAIN_BAD_INPUT,
            "the graph's other files are placed beside a raster inside \"%s\"; give the world "
            "an \"anchor\" before you freeze that",
            select + 1);
    }
    graph_output port;
    bool ok =
        graph_port_at(source, select + 1, 0, &port) || graph_select(source, select, &port, error);
    for (size_t i = 0; ok && graph_port_at(source, select + 1, i, &port); i++) {
        // Each reader of its first port may get another, which a stored port cannot follow.
        ok =
            !port.link.node->op->serve || port.link.port != 0 ||
            fail(
                error, TERRAIN_BAD_INPUT,
                "\"%s\" gives an import, which is read from a file already; freeze a node after it",
                select + 1);
    }
    return ok;
}

static bool find_sea(const graph *source, node_link link, const node **found)
{
    bool *upstream = solver_ancestors(source, &link, 1), ok = upstream != NULL;
    *found = NULL;
    for (size_t i = 0; ok && i < source->node_count; i++) {
        const node *each = source->nodes[i];
        int index = upstream[i] ? op_setting_index(each->op, "sea_level") : -1;
        if (index >= 0 && each->values[index].given && !each->values[index].link.node) {
            *found = each;
        }
    }
    free(upstream);
    return ok;
}

// If the node's results belong to one place on the map, the index says which.
static bool note_place(const graph *source, node_link link, json_t *index)
{
    bool *upstream = solver_ancestors(source, &link, 1), ok = upstream != NULL;
    unsigned heeds = 0;
    for (size_t i = 0; ok && i < source->node_count; i++) {
        heeds |= upstream[i] ? source->nodes[i]->heeds : 0;
    }
    free(upstream);
    hash_hex place = hash_to_hex(surroundings_hash(HEEDS_PLACE, &source->world));
    return ok && (!(heeds & HEEDS_PLACE) ||
                  json_object_set_new(index, "place", json_string(place.text)) == 0);
}

// A port that is only ever interpolated from a solution is stored as that, and so loses nothing.
static frozen_port describe(const graph *source, graph_output output)
{
    const node *owner = output.link.node;
    frozen_port result = {*op_port_at(owner->op, (size_t)output.link.port)};
    result.port.name = output.name;
    if (result.port.type == OP_SHAPES) {
        return result;
    }
    if (owner->op->reach == OP_WORLD && !owner->op->run && !owner->op->sample_port &&
        !result.port.reshapes_input) {
        result.area = op_solved_window(owner, &source->world);
    } else {
        const world *place = &source->world;
        result.area = world_is_closed(place) ? sheet_around(place, place->window)
                                             : window_grow(place->window, MARGIN, MARGIN);
        result.port.zero_outside = false;
    }
    return result;
}

static bool write_samples(evaluation *job, node_link link, const frozen_port *port,
                          frozen_stream *file, terrain_error **error)
{
    window area = port->area;
    size_t sample_bytes = (port->port.type == OP_COLORS ? 4 : 1) * sizeof(float);
    int64_t rows = lesser(greater(BAND_SAMPLES / area.columns, 1), area.rows);
    evaluation_target target = {link,
                                .samples = malloc((size_t)(rows * area.columns) * sample_bytes)};
    bool ok = target.samples || fail_no_memory(error);
    for (int64_t row = 0; ok && !file->to->cause && row < area.rows; row += rows) {
        window band = window_part(area, 0, row, area.columns, rows);
        ok = evaluation_read(job, band, &target, 1, error);
        frozen_write(file, target.samples, ok ? (size_t)window_samples(band) * sample_bytes : 0);
    }
    free(target.samples);
    return ok;
}

static bool write_shapes(evaluation *job, node_link link, frozen_stream *file,
                         terrain_error **error)
{
    const void *bytes = NULL;
    size_t size = 0;
    bool ok = evaluation_read_data(job, link, frozen_world_samples(&job->graph->world), &bytes,
                                   &size, error);
    if (ok && size) {
        frozen_write(file, bytes, size);
    }
    return ok;
}

static bool write_port(evaluation *job, graph_output output, frozen_stream *file, json_t *entries,
                       terrain_error **error)
{
    frozen_port port = describe(job->graph, output);
    const node *sea;
    if (!find_sea(job->graph, output.link, &sea)) {
        return fail_no_memory(error);
    }
    frozen_port_trace(&port, output.link.node, sea);
    port.offset = (int64_t)file->to->position;
    if (!(port.port.type == OP_SHAPES ? write_shapes(job, output.link, file, error)
                                      : write_samples(job, output.link, &port, file, error))) {
        return false;
    }
    hash_hex checksum = frozen_take_checksum(file);
    port.checksum = checksum.text;
    port.bytes = (int64_t)file->to->position - port.offset;
    return json_array_append_new(entries, frozen_port_to_json(&port)) == 0 || fail_no_memory(error);
}

bool freeze_write(evaluation *job, const graph *source, const char *select, sink *to,
                  terrain_error **error)
{
    graph_output port;
    double samples = 0;
    for (size_t i = 0; graph_port_at(source, select + 1, i, &port); i++) {
        samples += window_samples(describe(source, port).area);
    }
    evaluation_expect(job, samples);
    json_t *index = json_pack("{s:s, s:o, s:o, s:[]}", "libterrain", TERRAIN_VERSION, "world",
                              window_to_json(frozen_world_samples(&source->world)), "closure",
                              frozen_closure_json(&source->world), "ports");
    frozen_stream file = {0};
    bool ok = (index || fail_no_memory(error)) && frozen_begin_writing(&file, to, error);
    for (size_t i = 0; ok && graph_port_at(source, select + 1, i, &port); i++) {
        ok = (note_place(source, port.link, index) || fail_no_memory(error)) &&
             write_port(job, port, &file, json_object_get(index, "ports"), error);
    }
    ok = ok && frozen_write_index(&file, index, error);
    frozen_end(&file);
    json_decref(index);
    return ok;
}
