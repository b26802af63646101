// Small additions to jansson.
#pragma once

#include <jansson.h>

// The string under `name`, or NULL.
const char *json_member_text(const json_t *object, const char *name);

// A JSON string, with escapes standing in if `text` is not UTF-8.
json_t *json_text(const char *text);

// Parses and frees JSON that the library returned. NULL stays NULL.
json_t *json_from_library(char *text);

// An observer's `warning` that appends to the JSON array `list`, up to a number fit for a header.
void json_add_warning(void *list, const char *message);
