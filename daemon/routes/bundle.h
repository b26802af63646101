// The files built into the program by Bundle.cmake.
#pragma once

#include <stddef.h>

typedef struct {
    const char *path;
    const char *hash;
    const char *bytes;
    size_t size;
} bundled_file;

// Ends with a zeroed one.
extern const bundled_file bundled_files[];
