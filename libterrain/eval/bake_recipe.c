// Stored files hold these hashes, so nothing here may ever change what it computes.
#include "base/checksum.h"
#include "eval/bake_state.h"
#include "eval/state.h"
#include "io/inputs.h"
#include "ops/surroundings.h"

#include <stdlib.h>

static hash add_number(hash so_far, double number)
{
    double without_negative_zero = number + 0.0;
    return HASH_ADD(so_far, without_negative_zero);
}

// Adds each leaf of the JSON, hashed with the way to it.
static void sum_leaves(hash *sum, hash way, const json_t *json)
{
    const char *name;
    json_t *member;
    json_object_foreach((json_t *)json, name, member)
    {
        sum_leaves(sum, hash_add_text(way, name), member);
    }
    for (size_t i = 0; i < json_array_size(json); i++) {
        sum_leaves(sum, add_number(way, (double)i), json_array_get(json, i));
    }
    if (json_is_number(json) || json_is_boolean(json)) {
        *sum = hash_sum(*sum, add_number(way, json_number_value(json) + json_is_true(json)));
    } else if (json_is_string(json)) {
        *sum = hash_sum(*sum, hash_add_text(way, json_string_value(json)));
    }
}

static hash add_value(hash so_far, const op_setting *setting, const node_value *value)
{
    if (setting->type == OP_CHOICE) {
        return hash_add_text(so_far, setting->choices[(int)value->numbers[0]]);
    }
    for (size_t i = 0; i < COUNT_OF(value->numbers); i++) {
        so_far = add_number(so_far, value->numbers[i]);
    }
    for (size_t i = 0; i < value->row_count * (setting->type == OP_CURVE ? 2 : 5); i++) {
        so_far = add_number(so_far, value->rows[i]);
    }
    hash leaves = {0};
    sum_leaves(&leaves, (hash){0}, value->json);
    return HASH_ADD(hash_add_text(so_far, value->text ? value->text : ""), leaves);
}

// A file counts by its contents, since its name and date differ between machines.
static bool add_contents(hash *so_far, const node_value *value, terrain_error **error)
{
    const node_array *array = value->array;
    hash contents = {0};
    if (array) {
        contents = hash_add(add_number(contents, (double)array->columns), array->samples,
                            (size_t)(array->columns * array->rows) * sizeof(float));
        *so_far = HASH_ADD(*so_far, contents);
    }
    for (size_t i = 0; i < value->file_count; i++) {
        if (!checksum_of_file(value->files[i].path, &contents, error)) {
            return false;
        }
        *so_far = HASH_ADD(*so_far, contents);
        *so_far =
            value->files[i].members ? hash_add_text(*so_far, value->files[i].members) : *so_far;
    }
    return true;
}

// The tiles of a .vrt.
static bool add_sources(hash *so_far, const input_set *files, terrain_error **error)
{
    for (size_t i = 0; files && i < inputs_count(files); i++) {
        const input_file *file = inputs_at(files, i);
        hash contents;
        if (file->is_source && !file->member) {
            if (!checksum_of_file(file->path, &contents, error)) {
                return false;
            }
            *so_far = HASH_ADD(*so_far, contents);
        }
    }
    return true;
}

static recipe recipe_on(const node *subject, hash settings, const window *grid)
{
    // A raster's grid can come from a second file beside it.
    settings = grid ? HASH_ADD(settings, *grid) : settings;
    return (recipe){true, HASH_ADD(hash_add_text((hash){0}, subject->op->name), settings)};
}

static bool is_listed(const former_bake *former, recipe sought)
{
    hash_hex name = hash_to_hex(sought.value);
    return json_object_get(former->entries, name.text) != NULL;
}

// Only the grid is tried in several ways, so other settings or contents still match nothing.
static recipe former_recipe(const node *import, hash settings, const former_bake *former)
{
    recipe present = recipe_on(import, settings, &import->grid->window);
    window grids[FORMER_GRIDS];
    former_grids(import, former->world, grids);
    for (size_t i = 0; !is_listed(former, present) && i < FORMER_GRIDS; i++) {
        recipe earlier = recipe_on(import, settings, &grids[i]);
        if (is_listed(former, earlier)) {
            earlier.has_moved = true;
            return earlier;
        }
    }
    return present;
}

static bool compute(const node *subject, const former_bake *former, recipe *recipes,
                    terrain_error **error)
{
    hash settings = {0};
    for (size_t i = 0; i < subject->op->setting_count; i++) {
        const op_setting *setting = &subject->op->settings[i];
        const node_value *value = &subject->values[i];
        const node *input = value->link.node;
        hash one = hash_add_text((hash){0}, setting->name);
        if (setting->type == OP_SEED) {
            one = add_number(one, subject->seed);
        } else if (!value->given) {
            continue;
        } else if (input) {
            size_t port = value->is_rerouted ? 0 : (size_t)value->link.port;
            one = hash_add_text(HASH_ADD(one, recipes[input->index].value),
                                op_port_at(input->op, port)->name);
        } else if (setting->type != OP_FILE) {
            one = add_value(one, setting, value);
        } else if (!add_contents(&one, value, error)) {
            return false;
        }
        settings = hash_sum(settings, one);
    }
    if (!add_sources(&settings, subject->files, error)) {
        return false;
    }
    // Release 0.1.0 left them out.
    settings = former ? settings : hash_sum(settings, subject->sidecars);
    const window *grid = subject->grid ? &subject->grid->window : NULL;
    recipes[subject->index] = grid && former ? former_recipe(subject, settings, former)
                                             : recipe_on(subject, settings, grid);
    return true;
}

static hash surroundings_of(const node *subject, const world *place, const recipe *recipes)
{
    hash all = surroundings_hash(subject->heeds, place);
    for (size_t i = 0; i < subject->op->setting_count; i++) {
        const node *input = subject->values[i].link.node;
        all = input ? hash_sum(all, recipes[input->index].surroundings) : all;
    }
    return all;
}

// A flag for each node whose recipe counts, from malloc().
static bool *counted_nodes(const graph *source)
{
    node_link *links = calloc(source->output_count + source->node_count + 1, sizeof *links);
    for (size_t i = 0; links && i < source->output_count; i++) {
        links[i] = source->outputs[i].link;
    }
    bool *needed = links ? solver_ancestors(source, links, source->output_count) : NULL;
    size_t count = 0;
    for (size_t i = 0; needed && i < source->node_count; i++) {
        if (needed[i] && source->nodes[i]->op->reach == OP_WORLD) {
            links[count++] = (node_link){source->nodes[i]};
        }
    }
    bool *counted = needed ? solver_ancestors(source, links, count) : NULL;
    free(needed);
    free(links);
    return counted;
}

recipe *recipes_of(const graph *source, const former_bake *former, terrain_error **error)
{
    recipe *recipes = calloc(source->node_count + 1, sizeof *recipes);
    bool *counted = counted_nodes(source);
    bool ok = (recipes && counted) || fail_no_memory(error);
    for (size_t i = 0; ok && i < source->node_count; i++) {
        ok = !counted[i] || compute(source->nodes[i], former, recipes, error);
        recipes[i].surroundings = surroundings_of(source->nodes[i], &source->world, recipes);
    }
    free(counted);
    if (!ok) {
        free(recipes);
    }
    return ok ? recipes : NULL;
}
