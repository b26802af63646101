// Reading and changing JSON by RFC 6901 pointers.
#pragma once

#include "base/error.h"

#include <jansson.h>

// A borrowed reference.
json_t *pointer_get(json_t *root, const char *pointer, terrain_error **error);

// Puts `value` at the pointer, or removes what is there if it is NULL. Objects and arrays that
// others also hold are copied first, so those others see no change. A failure changes nothing.
bool pointer_set(json_t **root, const char *pointer, json_t *value, terrain_error **error);
