// Finishing the tiled builds that shards have left in a folder.
#pragma once

#include "base/error.h"

// Returns the report.
char *merge_folder(const char *folder, const terrain_observer *observer, terrain_error **error);
