#include "base/text.h"

#include <stdio.h>

locale_t c_locale_enter(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

void c_locale_leave(locale_t previous)
{
    locale_t ours = uselocale(previous);
    if (ours != previous) {
        freelocale(ours);
    }
}

char *text_format_list(const char *format, va_list arguments)
{
    locale_t previous = c_locale_enter();
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    c_locale_leave(previous);
    return length < 0 ? NULL : text;
}

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    va_end(arguments);
    return text;
}

char *text_from_json(json_t *json, terrain_error **error)
{
    char *text = json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(json);
    if (!text) {
        fail_no_memory(error);
    }
    return text;
}
