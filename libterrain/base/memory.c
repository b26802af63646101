#include "base/memory.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ARENA_BLOCK_BYTES = 16384 };

struct arena_block {
    struct arena_block *older;
    size_t used, capacity;
    alignas(max_align_t) unsigned char bytes[];
};

bool list_reserve(void *items_pointer, size_t *capacity, size_t count, size_t item_size)
{
    if (count <= *capacity) {
        return true;
    }
    void *items = NULL;
    memcpy(&items, items_pointer, sizeof items);
    size_t grown = count > 2 * *capacity + 8 ? count : 2 * *capacity + 8;
    items = reallocarray(items, grown, item_size);
    if (!items) {
        return false;
    }
    memcpy(items_pointer, &items, sizeof items);
    *capacity = grown;
    return true;
}

void *arena_alloc(arena *owner, size_t count, size_t item_size)
{
    if (item_size && count > SIZE_MAX / 2 / item_size) {
        return NULL;
    }
    size_t size = (count * item_size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct arena_block *block = owner->newest;
    if (!block || block->capacity - block->used < size) {
        size_t capacity = size > ARENA_BLOCK_BYTES ? size : ARENA_BLOCK_BYTES;
        block = calloc(1, sizeof *block + capacity);
        if (!block) {
            return NULL;
        }
        block->older = owner->newest;
        block->capacity = capacity;
        owner->newest = block;
    }
    block->used += size;
    return block->bytes + block->used - size;
}

char *arena_strdup(arena *owner, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = arena_alloc(owner, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void arena_free(arena *owner)
{
    while (owner->newest) {
        struct arena_block *older = owner->newest->older;
        free(owner->newest);
        owner->newest = older;
    }
}
