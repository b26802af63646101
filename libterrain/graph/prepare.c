// Giving a node its key, and running its operator's `load`.
#include "graph/loader.h"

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
    for (size_t i = 0; i < type->setting_count; i++) {
        key = value_key(key, keyed, &type->settings[i], &keyed->values[i]);
    }
    if (type->reach == OP_WORLD && place) {
        key = HASH_ADD(HASH_ADD(key, place->window), place->bounds);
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

void item_prepare(loader *self, item *prepared, const world *place)
{
    node *made = &prepared->node;
    if (place && place->endless && made->op->reach == OP_WORLD) {
        prepared->broken = true;
        problem(self, MEMBER(prepared->at, "op"),
                "%s needs the whole world, and this one is endless", made->op->name);
    }
    if (prepared->loaded || prepared->broken || !inputs_are_loaded(made)) {
        return;
    }
    made->key = node_key(made, place);
    node_loader context = {place,
                           &self->result->graph.limits,
                           &self->options->observer,
                           self->options->resolve_file != NULL,
                           self->options->reserve_memory,
                           self->options->user};
    terrain_error *cause = NULL;
    prepared->loaded = !made->op->load || made->op->load(made, &context, &cause);
    prepared->broken = !prepared->loaded;
    if (cause) {
        self->stopped |= terrain_error_status(cause) != TERRAIN_BAD_INPUT;
        fail_with(&self->error, cause, made->place);
    }
}
