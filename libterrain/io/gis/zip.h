// Members of zip archives. `path` is that of a regular file.
#pragma once

#include "base/error.h"

typedef bool zip_member_found(void *user, const char *member, uint64_t bytes,
                              terrain_error **error);

// In the order of their names. Folders are left out.
bool zip_list(const char *path, zip_member_found *found, void *user, terrain_error **error);

// Up to `count` bytes from the start; returns how many there were.
size_t zip_read(const char *path, const char *member, void *bytes, size_t count);
