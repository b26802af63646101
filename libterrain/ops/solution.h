// What an operator's `solve` leaves behind. It is cached by the node's key, shared between threads
// and never changed.
#pragma once

#include "ops/call.h"

enum { SOLUTION_SLOTS = 12 };

// Bytes on the host. They hold no pointers, so that they can be baked.
typedef struct {
    void *bytes;
    size_t size;
} solution_data;

// Slots below OP_MOST_PORTS belong to the ports of that index, where there are such ports. A port
// of shapes keeps them in `data`. The other slots are the operator's to use.
struct solution {
    field fields[SOLUTION_SLOTS];
    device_buffer *buffers[SOLUTION_SLOTS];
    solution_data data[SOLUTION_SLOTS];
    // The input on the solved lattice, if a port reshapes it.
    field original;
    // What `solve` warned of: texts that each end in NUL. See eval/warnings.h.
    solution_data warnings;
};

// In `solve`. All ports must be kept, wanted or not: op_give() and op_output() do that for fields.
void op_keep_field(op_call *call, int slot, field samples);
void op_keep_buffer(op_call *call, int slot, device_buffer *buffer);
// Takes over `bytes`, which come from malloc(); NULL fails the call for lack of memory.
void op_keep_data(op_call *call, int slot, void *bytes, size_t size);
// By default the original is `input` on the solved window; this saves evaluating it again.
void op_keep_original(op_call *call, field input);

// In `run`: the node's own solution. It is empty while planning.
const solution *op_solution(const op_call *call);

// The same for an operator that `solves_regions`, good within `margin` metres of the call's
// samples. The plan of a real run has it too, so it may decide which inputs are asked for; only
// estimates find it empty.
const solution *op_solution_near(op_call *call, double margin);
// It has a solution for each region, and none for the whole world.
bool node_is_regional(const node *self, const world *place);

// In `solve` or `run`: the data of the port that a setting links to. Empty while planning, and if
// the setting is not linked.
solution_data op_input_data(const op_call *call, const char *setting);

// The world divided into cells of about this size, unless its own are larger.
window world_at_cell(const world *place, double cell);
// The world at the node's `cell` setting, if it has one. A closed world is a sheet: see seams.h.
window op_whole_window(const node *self, const world *place);
// That, unless the node is baked or its operator has a `solved_window`.
window op_solved_window(const node *self, const world *place);
// What the descriptor's costs for each cell are multiplied by.
double op_solve_cells(const node *self, const world *place);
// About the most memory that `solve` holds.
double op_solve_bytes(const node *self, const world *place);
// For work that looks at no neighbours: each place once, with cells no finer than `cell` metres. A
// planet's are by longitude and latitude.
window world_without_ghosts(const world *place, double cell);

// The `run` of a world operator that has none: gives each wanted port from the solution.
void op_run_solved(op_call *call);
// Writes a port that reshapes its input, interpolated from a solution to the call's samples.
void op_add_change(op_call *call, field result, field input, const solution *from, size_t index);
