#pragma once

#include <terrain/terrain.h>

// Reads NAME=VALUE into `limits`, or prints what is wrong.
bool limits_assign(terrain_limits *limits, const char *assignment);
