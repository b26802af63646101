// The machine that the devices are in.
#pragma once

#include "base/hash.h"

// A variable of the environment, or NULL if it is unset or empty.
const char *host_variable(const char *name);

// Differs between CPU models, whose compiled programs must not mix in a shared home folder.
hash host_processor(void);

// Bytes of RAM, or the tightest limit of this process's control groups if that is less.
uint64_t host_memory(void);
