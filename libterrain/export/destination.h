// Where one file's bytes go: a draft beside its path, or the caller's function.
#pragma once

#include "base/file.h"

#include <terrain/export.h>

// It must not move while open.
typedef struct {
    // For the writer.
    FILE *stream;
    // The path, or a phrase for messages.
    const char *name;
    // Its size, once published.
    uint64_t bytes;

    const terrain_export_options *options;
    file_draft draft;
    // Counts bytes on their way to the caller, a pipe or a device.
    FILE *passage;
    // Stands in for a passage while a writer seeks.
    FILE *spool;
} destination;

// A NULL `path` means the options' write function.
bool destination_open(destination *self, const terrain_export_options *options, const char *path,
                      bool seeks, terrain_error **error);
bool destination_publish(destination *self, terrain_error **error);
// Discards what was not published. A zeroed destination may be closed.
void destination_close(destination *self);
