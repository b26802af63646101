// What an operator does when its descriptor gives no `run`.
#include "ops/call_state.h"
#include "ops/launch.h"
#include "ops/sampling.h"

#include <assert.h>

enum { MOST_POINT_ARGUMENTS = 28 };

static void run_point_kernel(op_call *call)
{
    const op *self = call->node->op;
    op_argument arguments[MOST_POINT_ARGUMENTS + 2];
    size_t count = 0;
    if (self->uses_position) {
        arguments[count++] = arg_positions(call);
    }
    for (size_t i = 0; i < op_port_count(self); i++) {
        arguments[count++] = arg_field(op_output(call, op_port_at(self, i)->name));
    }
    for (size_t i = 0; i < self->setting_count; i++) {
        assert(count <= MOST_POINT_ARGUMENTS);
        count += op_setting_argument(call, self->settings[i].name, arguments + count);
    }
    const op_entry *entry = op_registry;
    while (entry->op != self) {
        entry++;
    }
    op_launch(call, self->program, entry->kernel, each_vector(call->domain.window), arguments,
              count);
}

void op_call_run(op_call *call)
{
    const op *self = call->node->op;
    if (self->run) {
        self->run(call);
    } else if (self->reach == OP_WORLD) {
        op_run_solved(call);
    } else {
        run_point_kernel(call);
    }
}

void op_call_interpolate(op_call *call)
{
    const node *self = call->node;
    if (!bounds_are_finite(call->domain.bounds)) {
        node_fail(self, NULL, op_error(call), TERRAIN_BAD_INPUT,
                  "%s needs its neighbours, so the warp that reads it must have a \"limit\"",
                  self->op->name);
        return;
    }
    domain around = domain_of(window_covering(call->domain.window.lattice, call->domain.bounds, 1));
    for (size_t i = 0; i < op_port_count(self->op); i++) {
        if (call->state->wanted >> i & 1) {
            field source =
                call->state->driver->input(call, &(op_request){{self, (int)i}, 0, around});
            op_interpolation method = op_port_at(self->op, i)->interpolation;
            op_give_result(call, (int)i, op_resample(call, source, method));
        }
    }
}
