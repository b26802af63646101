// Launching kernels from an operator. kernels/lib/grid.cl is the other side of this file.
#pragma once

#include "ops/call.h"

// What one kernel parameter, or one of the macros FIELD, OUTPUT and POSITIONS, receives.
typedef struct {
    bool has_buffer;
    device_buffer *buffer;
    size_t size;
    union {
        int32_t ints[4];
        float floats[4];
        int64_t longs[4];
    } value;
} op_argument;

op_argument arg_int(int32_t value);
op_argument arg_uint(uint32_t value);
op_argument arg_long(int64_t value);
op_argument arg_float(double value);
op_argument arg_int2(int32_t x, int32_t y);
op_argument arg_long2(int64_t x, int64_t y);
op_argument arg_long4(int64_t x, int64_t y, int64_t z, int64_t w);
op_argument arg_float2(double x, double y);
op_argument arg_float4(double x, double y, double z, double w);
// A global pointer.
op_argument arg_buffer(device_buffer *buffer);
// FIELD(name) or OUTPUT(name).
op_argument arg_field(field samples);
// POSITIONS, of the call's own domain or of any window.
op_argument arg_positions(op_call *call);
op_argument arg_window(window area);
// An int2: its columns and rows.
op_argument arg_size(window area);
// A float2: the window's spacing in metres.
op_argument arg_spacing(window area);

// A setting by its type: FIELD on the call's domain for fields; FIELD and a float4 (COLORS) for
// colours; float; int for integers, booleans and choices; uint for the seed; long2 for a position;
// float2 for a pair or range; float4 for a colour; a global float pointer to the rows and an int
// that counts them for a curve or gradient. Returns how many arguments it stored: 1 or 2.
size_t op_setting_argument(op_call *call, const char *setting, op_argument *arguments);
// The same, for a setting that takes one.
op_argument arg_setting(op_call *call, const char *setting);

typedef struct {
    int64_t columns, rows;
    // Samples that one work-item covers. 0 columns means the device's lanes.
    int item_columns, item_rows;
    // Cost of a sample, in passes of a simple kernel; it sizes launches and estimates.
    double weight;
} op_grid;

// For kernels that start with EACH_VECTOR, EACH_CELL and EACH_ITEM.
op_grid each_vector(window area);
op_grid each_cell(window area);
op_grid each_item(int64_t count);
op_grid weighing(op_grid grid, double weight);

// The kernel's first parameter is GRID. A large grid is launched in bands of rows, with a look at
// cancellation between them.
#define OP_LAUNCH(call, program, kernel, grid, ...)                                                \
    op_launch(call, program, kernel, grid, (const op_argument[]){__VA_ARGS__},                     \
              sizeof((const op_argument[]){__VA_ARGS__}) / sizeof(op_argument))

void op_launch(op_call *call, const char *program, const char *kernel, op_grid grid,
               const op_argument *arguments, size_t count);
