// Packs a job's files into one.
#pragma once

#include "store/store.h"

// Appends a ZIP archive of the files under `folder` to the draft's current file.
bool zip_folder(const char *folder, draft *into, const terrain_observer *observer,
                json_t **problem);
