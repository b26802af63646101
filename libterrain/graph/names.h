// The words of the graph format, and help with those that are misspelt.
#pragma once

#include "ops/op.h"

#include <jansson.h>

// Each ends with NULL. They are indexed by op_type, and by output_role less one.
extern const char *const type_names[];
extern const char *const role_names[];

// -1 if it is not there or is NULL.
int word_index(const char *const *words, const char *word);

// Letters of any script, digits, '_' and '-'.
bool name_is_valid(const char *name);

// Finds what was meant by `wrong`, which is all that the caller sets.
typedef struct {
    const char *wrong;
    const char *best;
    size_t distance;
    size_t count, effort;
    char listed[200];
    char text[240];
} hint;

void hint_consider(hint *self, const char *candidate);
void hint_consider_words(hint *self, const char *const *words);
void hint_consider_keys(hint *self, const json_t *object);
// The end of a message: `; did you mean "x"?`, a short list of all there is, or nothing.
const char *hint_text(hint *self);
