#include "ops/call_state.h"

#include "base/observer.h"
#include "ops/directions.h"
#include "ops/sampling.h"
#include "ops/sheet.h"

#include <assert.h>
#include <stdlib.h>

// A larger window has little margin to share.
enum { MOST_SHARED_PIECES = 9 };

bool op_is_live(const op_call *call)
{
    return call->state->device && !call->state->error;
}

terrain_error **op_error(op_call *call)
{
    return &call->state->error;
}

const device_traits *op_device(const op_call *call)
{
    return device_traits_of(call->state->device);
}

int op_lanes(const op_call *call)
{
    return op_is_live(call) ? op_device(call)->lanes : 1;
}

void op_progress(op_call *call, double fraction)
{
    if (call->state->solving) {
        call->state->fraction = fraction;
    }
}

bool op_may_continue(op_call *call)
{
    const struct op_call_state *state = call->state;
    return op_is_live(call) &&
           observer_progress(state->observer, state->activity, state->fraction, op_error(call));
}

const terrain_observer *op_observer(const op_call *call)
{
    return call->state->observer;
}

double op_number(const op_call *call, const char *setting)
{
    return node_number(call->node, setting);
}

double op_number_or(const op_call *call, const char *setting, double if_left_out)
{
    return node_value_of(call->node, setting)->given ? op_number(call, setting) : if_left_out;
}

int op_integer(const op_call *call, const char *setting)
{
    return (int)op_number(call, setting);
}

bool op_is_linked(const op_call *call, const char *setting)
{
    return node_value_of(call->node, setting)->link.node != NULL;
}

field op_ask(op_call *call, op_request *request)
{
    window area = request->domain.window;
    if (!call->state->error && !request->domain.positions && !window_is_within_reach(area)) {
        node_fail(call->node, NULL, op_error(call), TERRAIN_OVER_LIMIT,
                  "needs samples past the limit of %g m from the origin", FARTHEST_METRES);
    }
    return call->state->error ? field_constant(area, 0) : call->state->driver->input(call, request);
}

static field input_on_tile(op_call *call, window area, const void *setting)
{
    return op_input_on(call, setting, area);
}

field op_input_at(op_call *call, const char *setting, domain where)
{
    const node_value *value = node_value_of(call->node, setting);
    if (!value->link.node) {
        return field_constant(where.window, (float)value->numbers[0]);
    }
    if (!where.positions && chart_of(call->world, where.window) == CHART_SHEET) {
        bool is_color =
            op_port_at(value->link.node->op, (size_t)value->link.port)->type == OP_COLORS;
        return op_by_tiles(call, where.window, is_color ? 4 : 1, input_on_tile, setting);
    }
    return op_ask(call, &(op_request){.link = value->link, .domain = where});
}

field op_input(op_call *call, const char *setting)
{
    return op_input_at(call, setting, call->domain);
}

field op_input_on(op_call *call, const char *setting, window area)
{
    return op_input_at(call, setting, domain_of(area));
}

field op_stage(op_call *call, int stage, int result, window area)
{
    assert(stage > call->stage && result < OP_MOST_PORTS);
    return op_ask(call, &(op_request){{call->node, result}, stage, domain_of(area)});
}

int64_t op_piece_side(const op_call *call)
{
    return call->state->piece_side;
}

field op_stage_shared(op_call *call, int stage, int result, window area)
{
    assert(stage > call->stage && result < OP_MOST_PORTS);
    double side = (double)op_piece_side(call);
    op_request request = {{call->node, result}, stage, domain_of(area)};
    request.is_shared = window_samples(area) <= MOST_SHARED_PIECES * side * side;
    return op_ask(call, &request);
}

domain op_displaced(op_call *call, int stage, bounds reach)
{
    assert(stage > call->stage);
    op_request request = {{call->node, 0}, stage, call->domain, .is_positions = true};
    op_ask(call, &request);
    request.domain.bounds = reach;
    request.domain.holds_directions = call->world->planet != NULL;
    return request.domain;
}

static int port_index(const op_call *call, const char *port)
{
    int index = op_port_index(call->node->op, port);
    assert(index >= 0);
    return index;
}

bool op_wants(const op_call *call, const char *port)
{
    return call->state->wanted >> port_index(call, port) & 1;
}

field op_output(op_call *call, const char *port)
{
    int index = port_index(call, port);
    if (!op_wants(call, port)) {
        return field_constant(call->domain.window, 0);
    }
    if (call->state->destination.buffer) {
        return call->state->results[index] = call->state->destination;
    }
    int planes = op_port_at(call->node->op, (size_t)index)->type == OP_COLORS ? 4 : 1;
    return call->state->results[index] = op_scratch_planes(call, call->domain.window, planes);
}

void op_give(op_call *call, const char *port, field samples)
{
    op_give_result(call, port_index(call, port), samples);
}

void op_give_result(op_call *call, int result, field samples)
{
    if (call->domain.positions) {
        samples.window = call->domain.window;
    } else if (!call->state->solving && op_is_live(call)) {
        samples = field_crop(samples, call->domain.window);
    }
    op_call_own(call, samples.buffer);
    call->state->results[result] = samples;
}

field op_positions_output(op_call *call)
{
    int planes = call->world->planet ? DIRECTION_PLANES : 4;
    return call->state->results[0] = op_scratch_planes(call, call->domain.window, planes);
}

void op_call_own(op_call *call, device_buffer *buffer)
{
    if (!buffer) {
        return;
    }
    if (LIST_PUSH(&call->state->owned, buffer)) {
        device_buffer_retain(buffer);
    } else {
        fail_no_memory(op_error(call));
    }
}

device_buffer *op_buffer(op_call *call, size_t bytes)
{
    call->state->bytes += (double)bytes;
    if (!op_is_live(call)) {
        return NULL;
    }
    device_buffer *buffer =
        device_buffer_create(call->state->device, bytes ? bytes : 1, op_error(call));
    op_call_own(call, buffer);
    device_buffer_release(buffer);
    return op_is_live(call) ? buffer : NULL;
}

field op_scratch_planes(op_call *call, window area, int planes)
{
    // Kernels index cells with 32-bit integers.
    double cells = (double)(area.columns + 2 * FIELD_ALIGNMENT) * (double)area.rows * planes;
    if (cells >= INT32_MAX) {
        call->state->bytes += cells * sizeof(float);
        if (op_is_live(call)) {
            fail(op_error(call), TERRAIN_NO_MEMORY, "%.0f samples do not fit in one buffer", cells);
        }
        return field_constant(area, 0);
    }
    field scratch = field_layout(area, planes);
    scratch.buffer = op_buffer(call, field_bytes(scratch));
    return scratch;
}

field op_scratch(op_call *call, window area)
{
    return op_scratch_planes(call, area, 1);
}

device_buffer *op_upload(op_call *call, const void *data, size_t bytes)
{
    device_buffer *buffer = op_buffer(call, bytes);
    if (buffer && bytes) {
        device_write((device_region){buffer, 0, bytes, bytes, 1}, data, bytes, op_error(call));
    }
    return buffer;
}

void op_drop(op_call *call, device_buffer *buffer)
{
    for (size_t i = call->state->owned.count; buffer && i-- > 0;) {
        if (call->state->owned.items[i] == buffer) {
            // The gap stays, since scopes count places in the list.
            call->state->owned.items[i] = NULL;
            device_buffer_release(buffer);
            return;
        }
    }
}

void op_drop_fields(op_call *call, const field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        op_drop(call, fields[i].buffer);
    }
}

op_scope op_scope_begin(op_call *call)
{
    return (op_scope){call, call->state->owned.count};
}

static bool is_among(const device_buffer *buffer, const field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (fields[i].buffer == buffer) {
            return true;
        }
    }
    return false;
}

void op_scope_keep(op_scope scope, const field *kept, size_t count)
{
    struct op_call_state *state = scope.call->state;
    size_t end = scope.first;
    for (size_t i = scope.first; i < state->owned.count; i++) {
        device_buffer *buffer = state->owned.items[i];
        if (buffer &&
            (is_among(buffer, kept, count) || is_among(buffer, state->results, OP_MOST_PORTS))) {
            state->owned.items[end++] = buffer;
        } else {
            device_buffer_release(buffer);
        }
    }
    state->owned.count = end;
}

void op_scope_end(op_scope scope)
{
    op_scope_keep(scope, NULL, 0);
}

static bool read_region(op_call *call, device_region from, void *to)
{
    if (call->state->recording) {
        call->state->recording->is_spoiled = true;
    }
    return device_read(from, to, from.row_bytes, op_error(call));
}

bool op_read(op_call *call, device_buffer *from, size_t offset, void *to, size_t bytes)
{
    return op_is_live(call) &&
           (!bytes || read_region(call, (device_region){from, offset, bytes, bytes, 1}, to));
}

// In bands, between which it may be cancelled.
bool op_read_field(op_call *call, field from, void *to)
{
    enum { ROWS_READ_AT_ONCE = 1024 };
    device_region rows = field_region(from.buffer ? from : op_clone(call, from));
    for (size_t row = 0; op_may_continue(call) && row < rows.rows; row += ROWS_READ_AT_ONCE) {
        device_region band = rows;
        band.offset += row * rows.pitch;
        band.rows = (size_t)lesser(ROWS_READ_AT_ONCE, (int64_t)(rows.rows - row));
        read_region(call, band, (char *)to + row * rows.row_bytes);
    }
    return op_is_live(call);
}

bool op_write_field(op_call *call, field to, const void *from)
{
    device_region rows = field_region(to);
    return op_is_live(call) && device_write(rows, from, rows.row_bytes, op_error(call));
}

bool op_call_end(op_call *call, terrain_error **error)
{
    struct op_call_state *state = call->state;
    while (state->owned.count) {
        device_buffer_release(state->owned.items[--state->owned.count]);
    }
    free(state->owned.items);
    if (!state->error) {
        return true;
    }
    bool has_place = call->node && terrain_error_status(state->error) != TERRAIN_CANCELLED;
    return fail_with(error, state->error, has_place ? call->node->place : (error_place){0});
}
