// From source to a program, and from a program to a binary and back.
#pragma once

#include "device/state.h"

// Covers everything that a binary depends on.
hash compiler_key(const device *self, const kernel_source *source);

cl_program compiler_build(device *self, const kernel_source *source, terrain_error **error);

// NULL if the driver refuses it.
cl_program compiler_load(device *self, byte_string binary);

// Builds, then launches every kernel on an empty grid: drivers put off code generation, and their
// crashes, until then. `on_step` may be NULL. `binary` stays empty if the driver gives none.
cl_program compiler_try(device *self, const kernel_source *source, void (*on_step)(void),
                        byte_string *binary, terrain_error **error);
