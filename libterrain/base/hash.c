#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

hash hash_add(hash so_far, const void *bytes, size_t count)
{
    XXH128_hash_t added = XXH3_128bits(bytes, count);
    uint64_t both[] = {so_far.low, so_far.high, added.low64, added.high64};
    XXH128_hash_t result = XXH3_128bits(both, sizeof both);
    return (hash){result.low64, result.high64};
}

hash hash_add_text(hash so_far, const char *text)
{
    return hash_add(so_far, text, strlen(text));
}

hash_hex hash_to_hex(hash value)
{
    hash_hex hex;
    snprintf(hex.text, sizeof hex.text, "%016" PRIx64 "%016" PRIx64, value.high, value.low);
    return hex;
}
