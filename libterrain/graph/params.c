// Giving each parameter of a scope its value: an instance's setting, an option, or its default.
#include "graph/loader.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_CHAIN = 64 };

static const char *const declaration_keys[] = {"default", "type", "min",     "max",
                                               "unit",    "help", "choices", NULL};
static const char *const node_keys[] = {"op", "seed", "revision", "note", "ui", NULL};

static const json_t *declarations_of(const scope *where)
{
    return json_object_get(where->definition->json, "params");
}

const json_t *param_default(const json_t *declaration)
{
    return json_is_object(declaration) ? json_object_get(declaration, "default") : declaration;
}

int param_type(const json_t *declaration)
{
    const json_t *stated = json_object_get(declaration, "type");
    if (stated) {
        return word_index(type_names, json_string_value(stated));
    }
    if (json_object_get(declaration, "choices")) {
        return OP_CHOICE;
    }
    const json_t *initial = param_default(declaration);
    const char *text = json_string_value(initial);
    if (json_is_number(initial) || (text && text[0] == '=' && text[1] != '=')) {
        return OP_NUMBER;
    }
    bool has_range = json_object_get(declaration, "min") || json_object_get(declaration, "max");
    if (has_range) {
        return json_is_array(initial) ? OP_PAIR : OP_NUMBER;
    }
    return json_is_boolean(initial) ? OP_BOOLEAN : -1;
}

static double bound_read(loader *self, const spot *at, const json_t *declaration, const char *key,
                         double otherwise)
{
    const json_t *bound = json_object_get(declaration, key);
    if (bound && !json_is_number(bound)) {
        mismatch(self, MEMBER(at, key), (term){bound}, "a number");
    }
    return json_is_number(bound) ? json_number_value(bound) : otherwise;
}

static const char *const *choices_read(loader *self, const spot *at, const json_t *declaration)
{
    const json_t *list = json_object_get(declaration, "choices");
    size_t count = json_array_size(list);
    const char **choices =
        spend(self, at, count) ? scratch_memory(self, (count + 1) * sizeof *choices) : NULL;
    bool valid = choices && count > 0;
    for (size_t i = 0; valid && i < count; i++) {
        choices[i] = json_string_value(json_array_get(list, i));
        valid = choices[i] != NULL;
    }
    if (!valid) {
        problem(self, MEMBER(at, "choices"), "must be a list of words");
    }
    return valid ? choices : NULL;
}

static bool declaration_check(loader *self, const spot *at, const json_t *declaration)
{
    if (!json_is_object(declaration)) {
        return true;
    }
    check_object(self, at, declaration, declaration_keys);
    static const char *const texts[] = {"unit", "help", "type"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const json_t *text = json_object_get(declaration, texts[i]);
        if (text && !json_is_string(text)) {
            return mismatch(self, MEMBER(at, texts[i]), (term){text}, "text");
        }
    }
    const char *type = json_string_value(json_object_get(declaration, "type"));
    if (type && word_index(type_names, type) < 0) {
        hint meant = {type};
        hint_consider_words(&meant, type_names);
        return problem(self, MEMBER(at, "type"), "there is no type \"%s\"%s", type,
                       hint_text(&meant));
    }
    return true;
}

// `at` is where it is declared, and `given_at` where it was given this value.
static bool value_check(loader *self, const spot *at, const json_t *declaration,
                        const spot *given_at, term value)
{
    int type = param_type(declaration);
    // Where a link or a formula is used decides whether it fits.
    bool takes_link = type <= OP_SHAPES || !json_object_get(declaration, "type");
    if (type < 0 || (value.is_link && takes_link)) {
        return true;
    }
    if (!value.is_link && (type == OP_FILE || type == OP_FORMULA)) {
        return json_is_string(value.json) || mismatch(self, given_at, value, "text");
    }
    op_setting setting = {.type = type,
                          .unit = json_string_value(json_object_get(declaration, "unit")),
                          .min = bound_read(self, at, declaration, "min", -FLT_MAX),
                          .max = bound_read(self, at, declaration, "max", FLT_MAX)};
    if (type == OP_CHOICE && !(setting.choices = choices_read(self, at, declaration))) {
        return false;
    }
    return value_read(self, given_at, &setting, value, &(node_value){0});
}

// The VALUE of the last "NAME=VALUE" among the options, or NULL.
static const char *option_for(const loader *self, const char *name)
{
    size_t length = strlen(name);
    for (size_t i = self->options->param_count; i-- > 0;) {
        const char *option = self->options->params[i];
        if (strncmp(option, name, length) == 0 && option[length] == '=') {
            return option + length + 1;
        }
    }
    return NULL;
}

// Text needs no quotes on a command line, and is taken as it is.
static term option_read(loader *self, scope *where, const spot *at, const json_t *declaration,
                        const char *text)
{
    int type = param_type(declaration);
    const char *initial = json_string_value(param_default(declaration));
    bool is_text = type == OP_FILE || type == OP_FORMULA || type == OP_CHOICE ||
                   (type < 0 && initial && !(*initial && strchr("@$", *initial)));
    json_t *json = is_text ? NULL : source_parse(text, strlen(text), NULL, NULL);
    json = keep_json(self, json ? json : json_string_nocheck(text));
    term value =
        is_text || !json ? (term){json, .scope = where} : term_resolve(self, where, at, json, 0);
    value.folder = NULL;
    return value;
}

static term param_resolve(loader *self, scope *where, const char *name)
{
    const json_t *declaration = json_object_get(declarations_of(where), name);
    const spot *at = MEMBER(MEMBER(where->definition->at, "params"), name);
    if (!check_name(self, at, name) || !declaration_check(self, at, declaration)) {
        return (term){0};
    }
    const item *instance = where->instance;
    const json_t *setting = instance ? json_object_get(instance->json, name) : NULL;
    const char *option = instance ? NULL : option_for(self, name);
    spot given_at = json_is_object(declaration) && !option ? *MEMBER(at, "default") : *at;
    term value = {0};
    if (instance && word_index(node_keys, name) >= 0) {
        problem(self, at, "every node has \"%s\" already, so a parameter needs another name", name);
    } else if (setting) {
        given_at = *MEMBER(instance->at, name);
        value = term_resolve(self, instance->scope, &given_at, setting, where->seed);
    } else if (option) {
        value = option_read(self, where, at, declaration, option);
    } else if (param_default(declaration)) {
        value = term_resolve(self, where, &given_at, param_default(declaration), 0);
    } else if (instance) {
        problem(self, MEMBER(instance->at, name), "is missing, and the subgraph gives no default");
    } else {
        problem(self, at, "has no \"default\" and was given no value");
    }
    if (!value.json || !value_check(self, at, declaration, &given_at, value)) {
        return (term){0};
    }
    value.at = value.at ? value.at : scratch_spot(self, &given_at);
    return value;
}

term param_read(loader *self, scope *where, const spot *at, const char *name)
{
    void *member = json_object_iter_at((json_t *)declarations_of(where), name);
    if (!member) {
        hint meant = {name};
        hint_consider_keys(&meant, declarations_of(where));
        problem(self, at, "there is no parameter \"%s\"%s", name, hint_text(&meant));
        return (term){0};
    }
    name = json_object_iter_key(member);
    param *found = table_get(where->params, name);
    if (found && found->resolving) {
        problem(self, at, "the parameter \"%s\" depends on itself", name);
    } else if (!found && self->param_depth >= LONGEST_CHAIN) {
        over_limit(self, at, "parameters depend on each other more than %d deep", LONGEST_CHAIN);
    } else if (!found && spend(self, at, 16) && (found = scratch_memory(self, sizeof *found))) {
        table_put(self, where->params, name, found);
        found->resolving = true;
        self->param_depth++;
        found->value = param_resolve(self, where, name);
        found->value.parameter = name;
        self->param_depth--;
        found->resolving = false;
    }
    return found ? found->value : (term){0};
}

static void settings_check(loader *self, const scope *where)
{
    const item *instance = where->instance;
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)instance->json, key, value)
    {
        if (!self->stopped && !json_object_get(declarations_of(where), key) &&
            word_index(node_keys, key) < 0) {
            hint meant = {key};
            hint_consider_keys(&meant, declarations_of(where));
            hint_consider(&meant, "seed");
            problem(self, MEMBER(instance->at, key), "%s has no such setting%s",
                    json_string_value(json_object_get(instance->json, "op")), hint_text(&meant));
        }
    }
}

static void options_check(loader *self, scope *where)
{
    const spot *at = MEMBER(where->definition->at, "params");
    for (size_t i = 0; i < self->options->param_count; i++) {
        const char *option = self->options->params[i];
        const char *equals = strchr(option, '=');
        const char *name = equals ? keep_text(self, strndup(option, equals - option)) : NULL;
        if (name) {
            param_read(self, where, at, name);
        } else {
            problem(self, at, "to set a parameter write NAME=VALUE, not \"%s\"", option);
        }
    }
}

void params_bind(loader *self, scope *where)
{
    if (where->instance) {
        settings_check(self, where);
    } else {
        options_check(self, where);
    }
    const char *name;
    json_t *declaration;
    json_object_foreach((json_t *)declarations_of(where), name, declaration)
    {
        if (!self->stopped) {
            param_read(self, where, where->definition->at, name);
        }
    }
}
