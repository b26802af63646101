// The container of baked data: a version line, an index of JSON, the parts' bytes and a checksum.
// docs/baked-worlds.md specifies it.
#pragma once

#include "base/file.h"
#include "base/hash.h"

#include <jansson.h>

typedef struct baked_file baked_file;

// Reads the whole file in `folder` to verify it. It stays open, so a new one may replace it.
baked_file *baked_file_open(const char *folder, terrain_error **error);
void baked_file_close(baked_file *self);

const char *baked_file_path(const baked_file *self);
hash baked_file_checksum(const baked_file *self);
const json_t *baked_file_index(const baked_file *self);
// Whether these bytes, counted from the first part's, are in the file.
bool baked_file_holds(const baked_file *self, int64_t offset, int64_t count);
// Many threads may read at once.
bool baked_file_read(const baked_file *self, int64_t offset, void *to, size_t count,
                     terrain_error **error);

typedef struct {
    file_draft file;
    struct XXH3_state_s *checksum;
    uint64_t bytes;
} baked_draft;

// From malloc(), or NULL.
char *baked_path_in(const char *folder);

// Discard the draft whatever happens; after publishing, that only frees it.
bool baked_draft_open(baked_draft *draft, const char *path, const json_t *index,
                      terrain_error **error);
bool baked_draft_put(baked_draft *draft, const void *bytes, size_t count, terrain_error **error);
bool baked_draft_publish(baked_draft *draft, terrain_error **error);
void baked_draft_discard(baked_draft *draft);
