#pragma once

#include "arguments.h"

// Reads NAME=VALUE into the limit of that name, or prints what is wrong.
bool limits_assign(arguments *given, const char *assignment);
