// Bytes of memory or disk that threads share, and a growing buffer that is paid for from them.
#pragma once

#include "core/problem.h"

#include <stdatomic.h>

typedef struct {
    uint64_t limit;
    _Atomic uint64_t used;
    // If set, frees what is only cached. It takes locks, so hold none while taking from the budget.
    void (*relieve)(void *user);
    void *user;
} budget;

// Takes all of `bytes` or nothing.
bool budget_take(budget *self, uint64_t bytes);
void budget_return(budget *self, uint64_t bytes);

// As budget_take(), failing with 503, or with 413 if waiting could not help.
bool budget_take_memory(budget *self, uint64_t bytes, json_t **problem);

typedef struct {
    budget *memory;
    char *bytes;
    size_t size, capacity;
} buffer;

// Makes room for `capacity` bytes in all.
bool buffer_reserve(buffer *self, uint64_t capacity, json_t **problem);
bool buffer_append(buffer *self, const void *bytes, size_t count, json_t **problem);
// Gives back the room that was not used.
void buffer_trim(buffer *self);
void buffer_clear(buffer *self);
