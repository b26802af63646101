// Giving a node its key, and running its operator's `load`.
#include "graph/loader.h"
#include "io/georeference.h"
#include "io/inputs.h"
#include "ops/earth.h"
#include "ops/globe.h"
#include "ops/surroundings.h"

#include <math.h>

static hash json_key(hash key, const json_t *json)
{
    if (json_is_number(json)) {
        double number = json_number_value(json) + 0.0;
        return HASH_ADD(key, number);
    }
    if (json_is_string(json)) {
        return hash_add_text(hash_add_text(key, "text"), json_string_value(json));
    }
    hash members = {0};
    const char *name;
    json_t *part;
    json_object_foreach((json_t *)json, name, part)
    {
        members = hash_sum(members, json_key(hash_add_text((hash){0}, name), part));
    }
    uint64_t shape[] = {json_typeof(json), json_array_size(json), members.low, members.high};
    key = HASH_ADD(key, shape);
    for (size_t i = 0; i < json_array_size(json); i++) {
        key = json_key(key, json_array_get(json, i));
    }
    return key;
}

static hash value_key(hash key, const node *owner, const op_setting *setting,
                      const node_value *value)
{
    if (value->link.node) {
        return HASH_ADD(HASH_ADD(key, value->link.node->key), value->link.port);
    }
    if (setting->type == OP_SEED) {
        return HASH_ADD(key, owner->seed);
    }
    key = HASH_ADD(key, value->numbers);
    if (setting->optional) {
        key = HASH_ADD(key, value->given);
    }
    if (value->rows) {
        size_t width = setting->type == OP_CURVE ? 2 : 5;
        key = hash_add(key, value->rows, value->row_count * width * sizeof *value->rows);
    }
    key = value->text ? hash_add_text(key, value->text) : key;
    key = value->array ? HASH_ADD(key, value->array->key) : key;
    return value->json ? json_key(key, value->json) : key;
}

static hash node_key(const node *keyed, const world *place)
{
    const op *type = keyed->op;
    hash key = HASH_ADD(hash_add_text((hash){0}, type->name), type->revision);
    key = HASH_ADD(key, keyed->is_implied);
    for (size_t i = 0; i < type->setting_count; i++) {
        key = value_key(key, keyed, &type->settings[i], &keyed->values[i]);
    }
    if (type->solves_regions && place) {
        key = HASH_ADD(HASH_ADD(key, place->endless), place->vertex_layout);
    }
    if (place && place->planet) {
        key = HASH_ADD(key, place->planet->radius);
        return type->reach == OP_WORLD ? HASH_ADD(key, place->planet->window) : key;
    }
    if (place && world_is_closed(place)) {
        key = HASH_ADD(HASH_ADD(key, place->wraps), place->bounds);
    }
    if (type->reach == OP_WORLD && place) {
        key = HASH_ADD(HASH_ADD(key, place->window), place->bounds);
    }
    if (type->reach != OP_POINT && place && place->stretch) {
        key = HASH_ADD(key, place->stretch->key);
    }
    return key;
}

static bool inputs_are_loaded(const node *reader)
{
    for (size_t i = 0; i < reader->op->setting_count; i++) {
        const node *source = reader->values[i].link.node;
        if (source && !item_of(source)->loaded) {
            return false;
        }
    }
    return true;
}

static int port_serving(const loader *self, node_link link, const op_setting *reader)
{
    bool chooses =
        link.node && link.port == 0 && link.node->op->serve && item_of(link.node)->loaded;
    return chooses ? link.node->op->serve(link.node, reader, &self->options->observer) : link.port;
}

static void links_reroute(const loader *self, const node *reader)
{
    // Nodes may still change while they load.
    node_value *values = (node_value *)reader->values;
    for (size_t i = 0; i < reader->op->setting_count; i++) {
        int port = port_serving(self, values[i].link, &reader->op->settings[i]);
        values[i].is_rerouted = port != values[i].link.port;
        values[i].link.port = port;
    }
}

static void landmark_note(loader *self, const node_grid *grid, const world *place)
{
    world *frame = scratch_memory(self, sizeof *frame);
    if (frame) {
        *frame = *place;
        frame->georeference = grid->georeference;
        frame->source = grid->window;
        frame->has_anchor = grid->georeference->has_center;
        frame->longitude = grid->georeference->longitude;
        frame->latitude = grid->georeference->latitude;
    }
    self->landmark = frame;
}

static bool positions_suit_planet(loader *self, const item *prepared)
{
    const node *made = &prepared->node;
    bool suit = true;
    for (size_t i = 0; i < made->op->setting_count; i++) {
        const op_setting *setting = &made->op->settings[i];
        const double *degrees = made->values[i].numbers;
        if (setting->type == OP_POSITION && (fabs(degrees[0]) > 360 || fabs(degrees[1]) > 90)) {
            suit = problem(self, MEMBER(prepared->at, setting->name),
                           "on a planet it is [longitude, latitude] in degrees, not [%.10g, %.10g]",
                           degrees[0], degrees[1]);
        }
    }
    return suit;
}

void item_prepare(loader *self, item *prepared, const world *place, const struct raster_crop *crop)
{
    node *made = &prepared->node;
    if (place && place->endless && made->op->reach == OP_WORLD) {
        prepared->broken = true;
        problem(self, MEMBER(prepared->at, "op"),
                "%s needs the whole world, and this one is endless", made->op->name);
    }
    if (place && place->planet && made->op->flat_only && !prepared->broken) {
        prepared->broken = true;
        problem(self, MEMBER(prepared->at, "op"), "%s cannot run on a planet: %s", made->op->name,
                made->op->flat_only);
    }
    if (prepared->loaded || prepared->broken || !inputs_are_loaded(made)) {
        return;
    }
    if (place && place->planet && !positions_suit_planet(self, prepared)) {
        prepared->broken = true;
        return;
    }
    links_reroute(self, made);
    made->key = node_key(made, place);
    node_loader context = {place,
                           &self->result->graph.limits,
                           &self->options->observer,
                           self->options->resolve_file != NULL,
                           self->options->reserve_memory,
                           self->options->user,
                           &(input_finder){file_seek_beside, self, file_leads_elsewhere},
                           crop,
                           self->landmark};
    terrain_error *cause = NULL;
    self->preparing = made;
    prepared->loaded = !made->op->load || made->op->load(made, &context, &cause);
    prepared->broken = !prepared->loaded;
    if (made->heeds && place) {
        hash surroundings = surroundings_hash(made->heeds, place);
        made->key = HASH_ADD(made->key, surroundings);
    }
    if (cause) {
        self->stopped |= terrain_error_status(cause) != TERRAIN_BAD_INPUT;
        fail_with(&self->error, cause, made->place);
    }
    if (prepared->loaded && place && !self->landmark && made->grid && made->grid->is_landmark) {
        landmark_note(self, made->grid, place);
    }
}

void items_prepare(loader *self)
{
    const graph *result = &self->result->graph;
    // Imports come first, as they were written, since the first may place other rasters and shapes.
    for (size_t i = 0; i < self->result->items.count && !self->stopped; i++) {
        item *each = self->result->items.items[i];
        if (each->node.op->serve && each->state == ITEM_SORTED) {
            item_prepare(self, each, &result->world, NULL);
        }
    }
    for (size_t i = 0; i < result->node_count && !self->stopped; i++) {
        item_prepare(self, item_of(result->nodes[i]), &result->world, NULL);
    }
    for (size_t i = 0; i < result->output_count && !self->stopped; i++) {
        port_serving(self, result->outputs[i].link, NULL);
    }
}
