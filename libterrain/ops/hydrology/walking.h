// Kernels in which one work-item follows whole paths, as suits a CPU.
#pragma once

#include "ops/launch.h"

// Whether the device is better at a few long walks than at many short ones.
bool prefers_walking(const op_call *call);

// The rows in each band of a walking kernel.
enum { WALKED_ROWS = 128 };

// For kernels that start with EACH_TASK: a CPU runs a work-group on one thread, so tasks that are
// to run side by side need a group each. `weight` is that of a whole task.
op_grid each_task(const op_call *call, int64_t count, double weight);
// A task for each band of the window.
op_grid each_band(const op_call *call, window area);
