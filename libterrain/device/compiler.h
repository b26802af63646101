// From source to a program, and from a program to a binary and back.
#pragma once

#include "device/state.h"

// Covers everything that a binary depends on.
hash compiler_key(const device *self, const kernel_source *source);

cl_program compiler_build(device *self, const kernel_source *source, terrain_error **error);

// NULL if the driver refuses it.
cl_program compiler_load(device *self, byte_string binary);

// Empty if the driver gives none.
byte_string compiler_binary(cl_program program);
