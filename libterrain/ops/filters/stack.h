#pragma once

#include "kernels/filters/lib/stack_rows.h"
#include "ops/launch.h"

// For kernels that start with EACH_STACK.
static inline op_grid each_stack(window area, double weight)
{
    return (op_grid){area.columns, area.rows, 0, STACK_ROWS, weight};
}
