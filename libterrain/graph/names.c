#include "graph/names.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_COMPARED = 48, MOST_LISTED = 16, MOST_EFFORT = 200000 };

const char *const type_names[] = {"field",  "colors",   "shapes",   "number",  "integer", "boolean",
                                  "choice", "seed",     "position", "pair",    "range",   "color",
                                  "curve",  "gradient", "points",   "formula", "file",    NULL};
_Static_assert(COUNT_OF(type_names) == OP_FILE + 2, "a name for each type");

const char *const role_names[] = {"height", "weight", "normal", "color", "points", NULL};

int word_index(const char *const *words, const char *word)
{
    for (int i = 0; word && words[i]; i++) {
        if (strcmp(words[i], word) == 0) {
            return i;
        }
    }
    return -1;
}

static int lower(unsigned char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool name_is_valid(const char *name)
{
    for (const char *at = name; *at; at++) {
        int letter = lower(*at);
        if (letter < 0x80 && !(letter >= 'a' && letter <= 'z') && !strchr("0123456789_-", letter)) {
            return false;
        }
    }
    return *name != '\0';
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    unsigned char table[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t cost = i + j;
            if (i > 0 && j > 0) {
                cost = least(least(table[i - 1][j], table[i][j - 1]) + 1,
                             table[i - 1][j - 1] + (lower(a[i - 1]) != lower(b[j - 1])));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost = least(cost, table[i - 2][j - 2] + 1);
            }
            table[i][j] = cost;
        }
    }
    return table[a_length][b_length];
}

void hint_consider(hint *self, const char *candidate)
{
    size_t used = strlen(self->listed);
    size_t length = strnlen(candidate, sizeof self->listed);
    if (self->count < MOST_LISTED && used + length + 3 <= sizeof self->listed) {
        stpcpy(stpcpy(self->listed + used, used ? ", " : ""), candidate);
        self->count++;
    } else {
        self->count = MOST_LISTED + 1;
    }
    size_t wrong_length = strnlen(self->wrong, LONGEST_COMPARED + 1);
    // Many mistakes among many long names must not make a refusal slow.
    if (length > LONGEST_COMPARED || wrong_length > LONGEST_COMPARED ||
        self->effort > MOST_EFFORT) {
        return;
    }
    self->effort += length * wrong_length;
    size_t distance = edit_distance(self->wrong, wrong_length, candidate, length);
    if (distance <= (wrong_length + 1) / 3 && (!self->best || distance < self->distance)) {
        self->best = candidate;
        self->distance = distance;
    }
}

void hint_consider_words(hint *self, const char *const *words)
{
    for (; *words; words++) {
        hint_consider(self, *words);
    }
}

void hint_consider_keys(hint *self, const json_t *object)
{
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)object, key, value)
    {
        hint_consider(self, key);
    }
}

const char *hint_text(hint *self)
{
    if (self->best) {
        snprintf(self->text, sizeof self->text, "; did you mean \"%s\"?", self->best);
    } else if (self->count > 0 && self->count <= MOST_LISTED) {
        snprintf(self->text, sizeof self->text, "; choose from %s", self->listed);
    }
    return self->text;
}
