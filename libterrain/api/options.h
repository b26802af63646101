// Reading a caller's option struct, which may be older and shorter than ours, or NULL.
#pragma once

#include "base/error.h"

// Fills `*ours` from `given`, leaving zero in the members that the caller does not know.
#define OPTIONS_READ(ours, given, error) options_read(ours, sizeof *(ours), given, error)

bool options_read(void *ours, size_t size, const void *given, terrain_error **error);

// The other way: fills as much of a caller's struct as its `size` says, with zeros past our own.
bool results_write(void *theirs, const void *ours, size_t size, terrain_error **error);
