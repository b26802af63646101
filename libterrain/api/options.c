#include "api/options.h"

#include <string.h>

// No option struct will grow to this; a larger `size` was never set.
enum { LARGEST_OPTIONS = 4096 };

static bool check_size(size_t size, terrain_error **error)
{
    return (size > 0 && size <= LARGEST_OPTIONS && size % sizeof size == 0) ||
           fail(error, TERRAIN_BAD_INPUT, "a struct's size is %zu; set it to the struct's sizeof",
                size);
}

bool options_read(void *ours, size_t size, const void *given, terrain_error **error)
{
    memset(ours, 0, size);
    if (!given) {
        return true;
    }
    size_t given_size = *(const size_t *)given;
    if (!check_size(given_size, error)) {
        return false;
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

bool results_write(void *theirs, const void *ours, size_t size, terrain_error **error)
{
    size_t their_size = theirs ? *(const size_t *)theirs : 0;
    if (!check_size(their_size, error)) {
        return false;
    }
    memset(theirs, 0, their_size);
    memcpy(theirs, ours, their_size < size ? their_size : size);
    *(size_t *)theirs = their_size;
    return true;
}
