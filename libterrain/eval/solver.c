// Barriers: world operators, shapes and indexes are each solved as a request of their own.
#include "base/clock.h"
#include "eval/bake_state.h"
#include "eval/state.h"
#include "ops/sampling.h"

#include <assert.h>
#include <stdlib.h>

bool *solver_ancestors(const graph *source, const node_link *links, size_t count)
{
    bool *needed = calloc(source->node_count + 1, sizeof *needed);
    for (size_t i = 0; needed && i < count; i++) {
        needed[links[i].node->index] = true;
    }
    for (size_t index = source->node_count; needed && index-- > 0;) {
        const node *reader = source->nodes[index];
        for (size_t i = 0; needed[index] && i < reader->op->setting_count; i++) {
            if (reader->values[i].link.node) {
                needed[reader->values[i].link.node->index] = true;
            }
        }
    }
    return needed;
}

static const char *remedy(const node *solved)
{
    if (solved->baked.file) {
        return "bake it with a coarser \"cell\"";
    }
    return op_setting_index(solved->op, "cell") >= 0
               ? "set its \"cell\" to a coarser spacing, or lower the resolution"
               : "lower the resolution";
}

bool solver_check_cells(const graph *source, const node *solved, terrain_error **error)
{
    double cells = window_samples(op_solved_window(solved, &source->world));
    double limit = (double)source->limits.world_cells;
    return solved->op->reach != OP_WORLD || cells <= limit ||
           node_fail(solved, NULL, error, TERRAIN_OVER_LIMIT,
                     "%s needs the whole world at once, and %.0f cells are past the limit of %.0f "
                     "(world_cells); %s",
                     solved->op->name, cells, limit, remedy(solved));
}

static bool check_memory(evaluation *self, const node *solved, terrain_error **error)
{
    const device_traits *traits = device_traits_of(self->device);
    double cells = window_samples(op_solved_window(solved, &self->graph->world));
    double bytes = solved->baked.file ? baked_bytes(solved) : cells * solved->op->solve_bytes;
    bool fits = bytes <= (double)traits->memory &&
                (bytes == 0 || cells * sizeof(float) <= (double)traits->largest_buffer);
    self->is_too_small = !fits;
    return fits ||
           node_fail(solved, NULL, error, TERRAIN_OVER_LIMIT,
                     "%s needs the whole world at once, about %.0f MiB, and the memory "
                     "limit on %s is %.0f MiB (%.0f in one buffer); allow more memory, or %s",
                     solved->op->name, bytes / 0x1p20, traits->name,
                     (double)traits->memory / 0x1p20, (double)traits->largest_buffer / 0x1p20,
                     remedy(solved));
}

// A tile that is the whole window is handed over as it is.
static void evaluate_tile(op_call *call, node_link link, window tile, field *whole)
{
    evaluation *self = call->state->user;
    plan tasks = runner_new_plan(self);
    if (plan_add_root(&tasks, link, domain_of(tile), op_error(call)) &&
        plan_finish(&tasks, op_error(call)) &&
        runner_run(self, &tasks, window_samples(whole->window), op_error(call))) {
        field samples = runner_result(tasks.roots.items[0]);
        if (window_equal(tile, whole->window)) {
            op_call_own(call, samples.buffer);
            *whole = samples;
        } else {
            op_copy(call, field_crop(*whole, tile), samples);
        }
    }
    plan_free(&tasks);
}

static field input_now(op_call *call, op_request *request)
{
    assert(request->stage == 0 && !request->domain.positions);
    evaluation *self = call->state->user;
    node_link link = request->link;
    window area = request->domain.window;
    field whole = field_constant(area, 0);
    tiling tiles;
    if (window_is_empty(area) ||
        !tiling_choose(self->graph, &link, 1, area, self->limits, &tiles, op_error(call))) {
        return whole;
    }
    if (tiling_count(tiles) > 1) {
        bool is_color = op_port_at(link.node->op, (size_t)link.port)->type == OP_COLORS;
        whole = op_scratch_planes(call, area, is_color ? 4 : 1);
    }
    double start = clock_seconds();
    self->fraction = call->state->fraction;
    for (int64_t i = 0; op_is_live(call) && i < tiling_count(tiles); i++) {
        evaluate_tile(call, link, tiling_tile(tiles, i), &whole);
    }
    if (self->timings && call->node) {
        // The inputs have counted this time as their own.
        self->timings[call->node->index].seconds -= clock_seconds() - start;
    }
    return whole;
}

static const solution *solution_now(const op_call *call, const node *solved)
{
    return evaluation_solution_of(call->state->user, solved);
}

struct op_call_state solver_call_state(evaluation *self)
{
    static const op_driver immediate = {input_now, solution_now};
    return evaluation_call_state(self, &immediate, self);
}

static bool solve_into(evaluation *self, const node *solved, window area, solution *kept,
                       terrain_error **error)
{
    double start = clock_seconds();
    const char *activity = self->activity;
    double fraction = self->fraction;
    self->activity = solved->baked.file ? "reading baked data" : solved->op->name;
    self->fraction = 0;
    struct op_call_state state = solver_call_state(self);
    state.solving = kept;
    state.wanted = (1U << op_port_count(solved->op)) - 1;
    op_call call = {solved, &self->graph->world, domain_of(area), .state = &state};
    (solved->baked.file ? bake_restore : op_call_solve)(&call);
    // A device may report a failure only when it is waited for, and that must not be cached.
    if (op_is_live(&call)) {
        device_finish(self->device, op_error(&call));
    }
    runner_note_time(self, solved, start, window_samples(area));
    self->activity = activity;
    self->fraction = fraction;
    return op_call_end(&call, error);
}

cache_entry *solver_solve(evaluation *self, const node *solved, window area, terrain_error **error)
{
    cache *results = self->context->cache;
    hash key = HASH_ADD(HASH_ADD(self->scope, solved->key), area);
    bool claimed = false;
    cache_entry *entry = cache_claim(results, key, self->observer, &claimed, error);
    if (!entry || !claimed) {
        return entry;
    }
    bool ok = solve_into(self, solved, area, cache_solution(entry), error);
    cache_settle(results, entry, ok);
    if (!ok) {
        cache_release(results, entry);
    }
    return ok ? entry : NULL;
}

bool solver_prepare(evaluation *self, const node_link *links, size_t count, terrain_error **error)
{
    const graph *source = self->graph;
    bool *unsolved = solver_ancestors(source, links, count);
    if (!unsolved) {
        return fail_no_memory(error);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = baked_has_port(links[i]) ||
             node_fail(links[i].node, NULL, error, TERRAIN_BAD_INPUT,
                       "that port is newer than the baked data; bake again");
    }
    for (size_t i = 0; ok && i < source->node_count; i++) {
        const node *each = source->nodes[i];
        unsolved[i] = unsolved[i] && each->op->solve && !self->solutions[i];
        ok = !unsolved[i] ||
             (solver_check_cells(source, each, error) && check_memory(self, each, error));
    }
    for (size_t i = 0; ok && i < source->node_count; i++) {
        if (unsolved[i]) {
            const node *each = source->nodes[i];
            self->solutions[i] =
                solver_solve(self, each, op_solved_window(each, &source->world), error);
            ok = self->solutions[i] != NULL;
        }
    }
    free(unsolved);
    return ok;
}
