// Telling the user what an export did.
#pragma once

#include "arguments.h"

#include <jansson.h>

// For people on standard error, or as JSON on standard output. `profile` may be NULL.
void summary_print(const arguments *given, json_t *report, json_t *profile);
