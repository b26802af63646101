// The record of a tiled build, in a hidden folder beside its tiles: the plan, and a receipt for
// each finished tile with its files' checksums. Workers share nothing else, and each file appears
// by rename, so any number may run or die at once.
#pragma once

#include "base/error.h"

#include <jansson.h>

#define LEDGER_FOLDER ".terrain/"
#define LEDGER_PLAN_ENDING ".plan"

typedef struct {
    // Empty or ending in '/'.
    const char *folder;
    const json_t *plan;
} ledger;

bool ledger_write_plan(ledger self, terrain_error **error);
// Fails unless it is one that this version could have written.
json_t *ledger_read_plan(const char *path, terrain_error **error);

int64_t ledger_tile_count(ledger self);

// The tile's files are the entries of `files` from `first` on, which gain their checksums.
bool ledger_record(ledger self, int64_t tile, json_t *files, size_t first, terrain_error **error);

// Appends the tile's files to `files`. Fails if the tile is missing, damaged or of another build.
bool ledger_verify(ledger self, int64_t tile, json_t *files, terrain_error **error);
