#include "messages.h"

#include <stdarg.h>
#include <stdio.h>

bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("terrainc: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

int report_error(terrain_error *error, bool as_json)
{
    fprintf(stderr, "%s\n", terrain_error_message(error));
    if (as_json) {
        json_t *answer = json_pack("{so?}", "errors", parse_answer(terrain_error_json(error)));
        print_json(answer);
        json_decref(answer);
    }
    terrain_status status = terrain_error_status(error);
    terrain_error_free(error);
    return status == TERRAIN_BAD_INPUT || status == TERRAIN_OVER_LIMIT ? EXIT_BAD_INPUT
                                                                       : EXIT_FAILED;
}

json_t *parse_answer(char *text)
{
    json_t *json = text ? json_loads(text, 0, NULL) : NULL;
    terrain_free(text);
    return json;
}

const char *member_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double member_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

void print_json(const json_t *json)
{
    json_dumpf(json, stdout, JSON_INDENT(2));
    putchar('\n');
}

size_text bytes_for_people(double bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < sizeof units / sizeof *units; unit++) {
        bytes /= 1024;
    }
    size_text result;
    snprintf(result.text, sizeof result.text, "%.*f %s", unit > 0, bytes, units[unit]);
    return result;
}
