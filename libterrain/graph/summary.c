#include "graph/describe.h"
#include "io/inputs.h"

#include "graph/loader.h"
#include "io/georeference.h"
#include "ops/globe.h"
#include <string.h>

static hash output_key(const graph *self, const graph_output *output)
{
    const world *place = &self->world;
    hash key = HASH_ADD(HASH_ADD(output->link.node->key, output->link.port), output->range);
    key = HASH_ADD(HASH_ADD(key, place->window), place->bounds);
    key = HASH_ADD(HASH_ADD(key, place->longitude), place->latitude);
    key = HASH_ADD(HASH_ADD(key, place->has_anchor), output->role);
    key = place->georeference ? georeference_key(key, place->georeference) : key;
    return hash_add_text(key, output->format ? output->format : "");
}

static json_t *output_json(const graph *self, const graph_output *output)
{
    const op_port *port = op_port_at(output->link.node->op, output->link.port);
    json_t *range = output->has_range        ? pair_json(output->range[0], output->range[1])
                    : port->min != port->max ? pair_json(port->min, port->max)
                                             : NULL;
    const json_t *written =
        json_object_get(json_object_get(storage_of(self)->source, "outputs"), output->name);
    return json_pack("{s:s, s:O, s:s, s:s*, s:o*, s:s*, s:s*, s:s}", "name", output->name, "from",
                     json_is_object(written) ? json_object_get(written, "from") : written, "type",
                     type_names[port->type], "unit", port->unit, "range", range, "format",
                     output->format, "role",
                     output->role ? role_names[output->role - ROLE_HEIGHT] : NULL, "fingerprint",
                     hash_to_hex(output_key(self, output)).text);
}

static json_t *world_json(const world *place)
{
    bounds edges = place->bounds;
    double unit = map_unit(place);
    double west = coordinate_to_metres(edges.west), east = coordinate_to_metres(edges.east);
    double south = coordinate_to_metres(edges.south), north = coordinate_to_metres(edges.north);
    window samples = place->window;
    bool is_globe = world_is_globe(place);
    return json_pack(
        "{s:o, s:o, s:o, s:o, s:s, s:b, s:o*, s:s*, s:o*, s:o*}", "size",
        is_globe ? pair_json(360, 180) : pair_json(east - west, north - south), "resolution",
        pair_json((double)samples.columns, (double)samples.rows), "center",
        pair_json((west + east) / 2, (south + north) / 2), "spacing",
        pair_json(lattice_spacing_x(samples.lattice) / unit,
                  lattice_spacing_y(samples.lattice) / unit),
        "layout", place->vertex_layout ? "vertex" : "cell", "endless", place->endless, "anchor",
        place->has_anchor ? pair_json(place->longitude, place->latitude) : NULL, "wrap",
        world_wrap_name(place), "radius", place->planet ? json_real(place->planet->radius) : NULL,
        "globe", place->planet ? json_boolean(is_globe) : NULL);
}

// Of all that a caller can select, by name and in any order.
static hash fingerprint(const graph *self)
{
    const graph_storage *storage = storage_of(self);
    hash sum = hash_add_text((hash){0}, TERRAIN_VERSION);
    for (size_t i = 0; i < self->output_count; i++) {
        const graph_output *output = &self->outputs[i];
        sum = hash_sum(sum, hash_add_text(output_key(self, output), output->name));
    }
    for (size_t i = 0; i < storage->ports.count; i++) {
        const named_port *port = &storage->ports.items[i];
        hash key = output_key(self, &(graph_output){.link = port->link});
        sum = hash_sum(sum, hash_add_text(hash_add_text(key, port->node_name), port->port_name));
    }
    return sum;
}

static json_t *names_json(const name_table *files)
{
    json_t *names = json_array();
    for (size_t i = 0; i < files->count; i++) {
        name_entry file = files->entries[i];
        // No system could open such a name.
        bool is_linked = file.value && strstr(file.name, BESIDE_TARGET);
        json_array_append_new(names, json_string(is_linked ? file.value : file.name));
    }
    return names;
}

json_t *summary_json(const graph *self)
{
    const graph_storage *storage = storage_of(self);
    json_t *outputs = json_array(), *subgraphs = json_array(), *value;
    for (size_t i = 0; i < self->output_count; i++) {
        json_array_append_new(outputs, output_json(self, &self->outputs[i]));
    }
    const char *name;
    json_object_foreach(storage->subgraphs, name, value)
    {
        json_array_append_new(
            subgraphs, catalogue_entry_of_subgraph(name, "subgraphs", value, storage->subgraphs));
    }
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:I, s:o}", "fingerprint",
                     hash_to_hex(fingerprint(self)).text, "world", world_json(&self->world),
                     "outputs", outputs, "files", names_json(&storage->files), "sought",
                     names_json(&storage->sought), "nodes", (json_int_t)self->node_count,
                     "subgraphs", subgraphs);
}
