#include "support/testing.h"

#include <string.h>

void assert_no_error(const terrain_error *error)
{
    if (error) {
        fail_msg("%s", terrain_error_message(error));
    }
}

void assert_error(terrain_error **error, terrain_status status, const char *text)
{
    if (!strstr(terrain_error_message(*error), text)) {
        fail_msg("expected \"%s\" in \"%s\"", text, terrain_error_message(*error));
    }
    assert_int_equal(terrain_error_status(*error), status);
    error_clear(error);
}
