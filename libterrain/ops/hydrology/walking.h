// Kernels in which one work-item follows whole paths, as suits a CPU.
#pragma once

#include "ops/launch.h"

// Whether the device is better at a few long walks than at many short ones.
bool prefers_walking(const op_call *call);
// For kernels that start with EACH_TASK: a CPU runs a work-group on one thread, so tasks that are
// to run side by side need a group each.
op_grid each_task(const op_call *call, int64_t count, double weight);
// The rows in each band of a walking kernel.
enum { WALKED_ROWS = 128 };
