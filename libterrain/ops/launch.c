#include "ops/launch.h"

#include "ops/call_state.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 64 };

// Launches are sized as if no kernel were lighter than this. A light one that misses the cache or
// first touches its pages takes many times its weight, and would delay a cancellation.
static const double LIGHTEST_LAUNCH = 16;

op_argument arg_int(int32_t value)
{
    return (op_argument){.size = 4, .value.ints = {value}};
}

op_argument arg_uint(uint32_t value)
{
    return arg_int((int32_t)value);
}

op_argument arg_long(int64_t value)
{
    return (op_argument){.size = 8, .value.longs = {value}};
}

op_argument arg_float(double value)
{
    return (op_argument){.size = 4, .value.floats = {(float)value}};
}

op_argument arg_int2(int32_t x, int32_t y)
{
    return (op_argument){.size = 8, .value.ints = {x, y}};
}

op_argument arg_long2(int64_t x, int64_t y)
{
    return (op_argument){.size = 16, .value.longs = {x, y}};
}

op_argument arg_long4(int64_t x, int64_t y, int64_t z, int64_t w)
{
    return (op_argument){.size = 32, .value.longs = {x, y, z, w}};
}

op_argument arg_float2(double x, double y)
{
    return (op_argument){.size = 8, .value.floats = {(float)x, (float)y}};
}

op_argument arg_float4(double x, double y, double z, double w)
{
    return (op_argument){.size = 16, .value.floats = {(float)x, (float)y, (float)z, (float)w}};
}

op_argument arg_buffer(device_buffer *buffer)
{
    return (op_argument){.has_buffer = true, .buffer = buffer};
}

op_argument arg_field(field samples)
{
    op_argument argument = {.has_buffer = true, .buffer = samples.buffer, .size = 16};
    argument.value.ints[0] = (int32_t)samples.offset;
    argument.value.ints[1] = samples.buffer ? (int32_t)samples.pitch : 0;
    argument.value.floats[2] = samples.constant;
    argument.value.ints[3] = (int32_t)samples.plane_stride;
    return argument;
}

op_argument arg_window(window area)
{
    op_argument argument =
        arg_long4(window_x(area, 0), window_y(area, 0), area.lattice.step_x, area.lattice.step_y);
    argument.has_buffer = true;
    return argument;
}

// Stored positions are a fresh field, so their layout says all that the kernel needs.
op_argument arg_positions(op_call *call)
{
    if (!call->domain.positions) {
        return arg_window(call->domain.window);
    }
    field stored = call->state->positions;
    op_argument argument = arg_long4(stored.pitch, stored.plane_stride, 0, 0);
    argument.has_buffer = true;
    argument.buffer = stored.buffer;
    return argument;
}

op_argument arg_size(window area)
{
    return arg_int2((int32_t)area.columns, (int32_t)area.rows);
}

op_argument arg_spacing(window area)
{
    return arg_float2(lattice_spacing_x(area.lattice), lattice_spacing_y(area.lattice));
}

static size_t rows_arguments(op_call *call, const node_value *value, size_t width,
                             op_argument *arguments)
{
    size_t count = value->row_count * width;
    float *rows = calloc(count + 1, sizeof *rows);
    for (size_t i = 0; rows && i < count; i++) {
        rows[i] = (float)value->rows[i];
    }
    if (!rows) {
        fail_no_memory(op_error(call));
    }
    arguments[0] = arg_buffer(op_upload(call, rows, count * sizeof *rows));
    arguments[1] = arg_int((int32_t)value->row_count);
    free(rows);
    return 2;
}

static op_argument value_argument(const node *self, op_type type, const double *numbers)
{
    switch (type) {
    case OP_NUMBER:
        return arg_float(numbers[0]);
    case OP_SEED:
        return arg_uint(self->seed);
    case OP_POSITION:
        return arg_long2(coordinate_from_metres(numbers[0]), coordinate_from_metres(numbers[1]));
    case OP_PAIR:
    case OP_RANGE:
        return arg_float2(numbers[0], numbers[1]);
    case OP_COLOR:
        return arg_float4(numbers[0], numbers[1], numbers[2], numbers[3]);
    default:
        assert(type == OP_INTEGER || type == OP_BOOLEAN || type == OP_CHOICE);
        return arg_int((int32_t)numbers[0]);
    }
}

size_t op_setting_argument(op_call *call, const char *setting, op_argument *arguments)
{
    const node_value *value = node_value_of(call->node, setting);
    op_type type = call->node->op->settings[value - call->node->values].type;
    if (type == OP_CURVE || type == OP_GRADIENT) {
        return rows_arguments(call, value, type == OP_CURVE ? 2 : 5, arguments);
    }
    if (type != OP_FIELD && type != OP_COLORS) {
        arguments[0] = value_argument(call->node, type, value->numbers);
        return 1;
    }
    arguments[0] = arg_field(op_input(call, setting));
    if (type == OP_COLORS) {
        arguments[1] = value_argument(call->node, OP_COLOR, value->numbers);
    }
    return type == OP_COLORS ? 2 : 1;
}

op_argument arg_setting(op_call *call, const char *setting)
{
    op_argument arguments[2];
    size_t count = op_setting_argument(call, setting, arguments);
    assert(count == 1);
    return arguments[count - 1];
}

op_grid each_vector(window area)
{
    return (op_grid){area.columns, area.rows, 0, 1, 1};
}

op_grid each_cell(window area)
{
    return (op_grid){area.columns, area.rows, 1, 1, 4};
}

// No rows in an item marks a list.
op_grid each_item(int64_t count)
{
    return (op_grid){1, count, 1, 0, 4};
}

op_grid weighing(op_grid grid, double weight)
{
    grid.weight = weight;
    return grid;
}

static size_t flatten(const op_argument *arguments, size_t count, device_argument *flat)
{
    assert(2 * count < MOST_ARGUMENTS);
    size_t used = 0;
    for (const op_argument *next = arguments; next < arguments + count; next++) {
        if (next->has_buffer) {
            flat[used++] = (device_argument){.buffer = next->buffer};
        }
        if (next->size) {
            flat[used++] = (device_argument){&next->value, next->size};
        }
    }
    return used;
}

// The rows in each of the equal bands that make short launches: whole work-groups, and enough to
// fill the device.
static int64_t band_rows(const device_traits *traits, op_grid grid)
{
    int64_t group = grid.item_rows ? grid.item_rows : traits->group_x;
    group *= traits->group_y;
    double work = grid.weight * (double)grid.columns * (double)grid.rows;
    int64_t bands = (int64_t)fmin(ceil(work / traits->launch_work), (double)grid.rows);
    return greater(divide_up(grid.rows, bands * group), traits->is_gpu ? 64 : 16) * group;
}

static void size_launch(device_launch *launch, const device_traits *traits, op_grid grid,
                        int64_t rows)
{
    if (grid.item_rows) {
        int item_columns = grid.item_columns ? grid.item_columns : traits->lanes;
        launch->items_x = (size_t)divide_up(grid.columns, item_columns);
        launch->items_y = (size_t)divide_up(rows, grid.item_rows);
    } else {
        launch->items_x = (size_t)divide_up(rows, traits->group_y);
        launch->items_y = (size_t)traits->group_y;
    }
    launch->work = grid.weight * (double)grid.columns * (double)rows;
}

// Without memory a program is left out, which only delays its compilation.
static void note_program(program_list *programs, const char *program)
{
    for (size_t i = 0; i < programs->count; i++) {
        if (strcmp(programs->items[i], program) == 0) {
            return;
        }
    }
    (void)LIST_PUSH(programs, program);
}

void op_launch(op_call *call, const char *program, const char *kernel, op_grid grid,
               const op_argument *arguments, size_t count)
{
    struct op_call_state *state = call->state;
    state->work += grid.weight * (double)grid.columns * (double)grid.rows;
    if (state->programs) {
        note_program(state->programs, program);
    }
    if (!op_is_live(call) || grid.columns <= 0 || grid.rows <= 0) {
        return;
    }
    int32_t band[4] = {(int32_t)grid.columns, 0, 0, (int32_t)grid.rows};
    device_argument flat[MOST_ARGUMENTS] = {{band, sizeof band}};
    device_launch launch = {.program = program,
                            .kernel = kernel,
                            .arguments = flat,
                            .argument_count = 1 + flatten(arguments, count, flat + 1),
                            .observer = state->observer};
    grid.weight = fmax(grid.weight, LIGHTEST_LAUNCH);
    int64_t step = band_rows(op_device(call), grid);
    for (int64_t first = 0; first < grid.rows && op_may_continue(call); first += step) {
        band[1] = (int32_t)lesser(first + step, grid.rows);
        band[2] = (int32_t)first;
        size_launch(&launch, op_device(call), grid, band[1] - first);
        device_enqueue(state->device, &launch, op_error(call));
    }
}
