#include "api/options.h"

#include <string.h>

// No option struct will grow to this; a larger `size` was never set.
enum { LARGEST_OPTIONS = 4096 };

bool options_read(void *ours, size_t size, const void *given, terrain_error **error)
{
    memset(ours, 0, size);
    if (!given) {
        return true;
    }
    size_t given_size = *(const size_t *)given;
    if (given_size < sizeof given_size || given_size > LARGEST_OPTIONS) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "an option struct's size is %zu; set it to the struct's sizeof", given_size);
    }
    for (size_t i = size; i < given_size; i++) {
        if (((const unsigned char *)given)[i]) {
            return fail(error, TERRAIN_BAD_INPUT,
                        "an option is set that libterrain " TERRAIN_VERSION " does not have");
        }
    }
    memcpy(ours, given, given_size < size ? given_size : size);
    return true;
}
