// Growing arrays, and arenas for many small things that die together.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// A growing array. Start it at {0} and free() its items.
#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// Appends an item; false if there is no memory for it.
#define LIST_PUSH(list, ...)                                                                       \
    (list_reserve(&(list)->items, &(list)->capacity, (list)->count + 1,                            \
                  sizeof(__typeof__(*(list)->items))) &&                                           \
     ((list)->items[(list)->count++] = (__VA_ARGS__), true))

bool list_reserve(void *items_pointer, size_t *capacity, size_t count, size_t item_size);

// Start it at {0}.
typedef struct {
    struct arena_block *newest;
} arena;

// Zeroed and aligned for any type; NULL if there is no memory.
void *arena_alloc(arena *owner, size_t count, size_t item_size);
char *arena_strdup(arena *owner, const char *text);
void arena_free(arena *owner);
