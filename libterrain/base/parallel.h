// Spreading host work over the cores that this process may use.
#pragma once

#include <stddef.h>

size_t parallel_width(void);

// Calls `job` once for each index below `count`, in any order, and returns when all are done.
void parallel_for(size_t count, void (*job)(void *shared, size_t index), void *shared);
