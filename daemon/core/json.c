#include "core/json.h"

#include "core/text.h"

#include <terrain/terrain.h>

enum { MOST_WARNINGS = 16 };

json_t *json_text(const char *text)
{
    json_t *string = json_string(text);
    if (!string) {
        SCOPED char *escaped = text_escape(text, " \"'(),-./:;=@_");
        string = json_string(escaped);
    }
    return string;
}

json_t *json_from_library(char *text)
{
    json_t *value = text ? json_loads(text, 0, NULL) : NULL;
    terrain_free(text);
    return value;
}

void json_add_warning(void *list, const char *message)
{
    if (json_array_size(list) < MOST_WARNINGS) {
        json_array_append_new(list, json_text(message));
    }
}

const char *json_member_text(const json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}
