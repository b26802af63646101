#pragma once

#include "base/error.h"
#include "base/hash.h"

// Of all of a file's bytes and nothing else, so a copy has the same one.
bool checksum_of_file(const char *path, hash *checksum, terrain_error **error);
