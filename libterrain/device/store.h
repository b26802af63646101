// The cache folder: verdicts and compiled programs. Entries appear by rename and carry a checksum,
// so processes may share it, and a damaged, read-only or missing one only costs time.
#pragma once

#include "base/hash.h"

#include <terrain/terrain.h>

typedef struct {
    // From malloc(); NULL if there is nowhere.
    char *folder;
    // Writing past this removes the entries that were used least recently.
    uint64_t most_bytes;
} store;

typedef enum { STORE_DRIVERS, STORE_VERDICTS, STORE_PROGRAMS, STORE_KINDS } store_kind;

// As the options say, else the environment.
store store_choose(const terrain_context_options *options);

// From malloc(), or NULL if the entry is absent or damaged.
void *store_read(store self, store_kind kind, hash key, size_t *size);
void store_write(store self, store_kind kind, hash key, const void *bytes, size_t size);

// Whether a failure found at this time still counts. Its cause may have been the environment.
bool failure_is_recent(int64_t then);
