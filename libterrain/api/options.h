// Reading a caller's option struct, which may be older and shorter than ours, or NULL.
#pragma once

#include "base/error.h"

// Fills `*ours` from `given`, leaving zero in the members that the caller does not know.
#define OPTIONS_READ(ours, given, error) options_read(ours, sizeof *(ours), given, error)

bool options_read(void *ours, size_t size, const void *given, terrain_error **error);
