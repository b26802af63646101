#include "ops/node.h"

#include "base/text.h"

#include <assert.h>
#include <stdlib.h>

const node_value *node_value_of(const node *self, const char *setting)
{
    int index = op_setting_index(self->op, setting);
    assert(index >= 0);
    return &self->values[index];
}

double node_number(const node *self, const char *setting)
{
    return node_value_of(self, setting)->numbers[0];
}

bool node_fail(const node *self, const char *setting, terrain_error **error, terrain_status status,
               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = text_format_list(format, arguments);
    va_end(arguments);
    char *pointer = text_format("%s%s%s", self->place.pointer ? self->place.pointer : "",
                                setting ? "/" : "", setting ? setting : "");
    if (message && pointer) {
        fail_at(error, status, (error_place){self->place.file, pointer}, "%s", message);
    } else {
        fail_no_memory(error);
    }
    free(pointer);
    free(message);
    return false;
}
