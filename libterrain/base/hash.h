// Keys for caches. They resist accidents, not attackers.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t low, high;
} hash;

typedef struct {
    char text[33];
} hash_hex;

// Start from `(hash){0}`. The order of additions matters, and so do their boundaries.
hash hash_add(hash so_far, const void *bytes, size_t count);
hash hash_add_text(hash so_far, const char *text);
// For values with no padding.
#define HASH_ADD(so_far, value) hash_add(so_far, &(value), sizeof(value))

// Combines keys whose order must not matter.
static inline hash hash_sum(hash a, hash b)
{
    return (hash){a.low + b.low, a.high + b.high};
}

hash_hex hash_to_hex(hash value);

static inline bool hash_equal(hash a, hash b)
{
    return a.low == b.low && a.high == b.high;
}
