// Members of JSON objects that may be missing or of another type, which gives "" or 0.
#pragma once

#include <jansson.h>

static inline const char *text_member(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline json_int_t integer_member(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}
