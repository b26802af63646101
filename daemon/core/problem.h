// Why a request failed, as an RFC 9457 problem document: a JSON object with "title", "status",
// "detail" and "errors". Each function stores one in `*problem`, unless an earlier cause is
// already there, and returns false.
#pragma once

#include "core/json.h"
#include "core/text.h"

#include <terrain/terrain.h>

bool problem_set(json_t **problem, int status, const char *format, ...) PRINTF_LIKE(3);

// Frees `error`.
bool problem_from_library(json_t **problem, terrain_error *error);

// From errno, after failing to store or read something in the data folder.
bool problem_from_disk(json_t **problem);

int problem_status(const json_t *problem);
