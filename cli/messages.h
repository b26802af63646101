// What terrainc says, and the exit statuses that go with it.
#pragma once

#include <terrain/terrain.h>

#include <jansson.h>

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_BAD_INPUT = 2 };

// Prints to standard error and returns false.
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Prints the error, also as JSON on standard output if asked, frees it, and returns its exit
// status.
int report_error(terrain_error *error, bool as_json);

// Takes over JSON text from the library.
json_t *parse_answer(char *text);

// "" if the member is missing or not a string.
const char *member_text(const json_t *object, const char *key);
double member_number(const json_t *object, const char *key);

void print_json(const json_t *json);

typedef struct {
    char text[32];
} size_text;

size_text bytes_for_people(double bytes);
