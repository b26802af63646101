// The cache folder: verdicts and compiled programs. Entries appear by rename and carry a checksum,
// so processes may share it, and a damaged, read-only or missing one only costs time.
#pragma once

#include "base/hash.h"

// `chosen`, else what the environment says; from malloc(). NULL if there is nowhere.
char *store_folder(const char *chosen);

// From malloc(), or NULL if the entry is absent or damaged. `folder` may be NULL.
void *store_read(const char *folder, const char *kind, hash key, size_t *size);
bool store_write(const char *folder, const char *kind, hash key, const void *bytes, size_t size);

// Whether a failure found at this time still counts. Its cause may have been the environment.
bool failure_is_recent(int64_t then);
