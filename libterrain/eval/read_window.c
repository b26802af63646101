// Evaluates a window tile by tile into the caller's memory.
#include "base/observer.h"
#include "eval/delivery.h"
#include "eval/state.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    window area;
    const evaluation_target *targets;
    const node_link *links;
    size_t count;
} window_read;

static bool read_tile(evaluation *self, const window_read *read, window tile, double total,
                      terrain_error **error)
{
    plan tasks = runner_new_plan(self);
    bool ok = true;
    for (size_t i = 0; ok && i < read->count; i++) {
        int64_t margin = read->targets[i].normals;
        ok = plan_add_root(&tasks, read->links[i], domain_of(window_grow(tile, margin, margin)),
                           error);
    }
    ok = ok && plan_finish(&tasks, error) && runner_run(self, &tasks, total, error);
    for (size_t i = 0; ok && i < read->count; i++) {
        evaluation_target target = target_with_strides(read->targets[i], read->area.columns);
        ok = delivery_store(runner_result(tasks.roots.items[i]), &target,
                            tile.column - read->area.column, tile.row - read->area.row, error);
    }
    plan_free(&tasks);
    return ok;
}

static bool attempt_window(evaluation *self, void *user, terrain_error **error)
{
    const window_read *read = user;
    tiling tiles;
    bool ok = tiling_choose(self->graph, read->links, read->count, read->area, self->limits, &tiles,
                            error) &&
              solver_prepare(self, read->links, read->count, error);
    double total = fmax(self->expected, window_samples(read->area));
    double finished = self->expected > 0 ? self->finished : 0;
    for (int64_t i = 0; ok && i < tiling_count(tiles); i++) {
        window tile = tiling_tile(tiles, i);
        self->fraction = fmin(finished / total, 1);
        finished += window_samples(tile);
        ok = read_tile(self, read, tile, total, error) &&
             observer_progress(self->observer, self->activity, fmin(finished / total, 1), error);
    }
    self->finished = ok ? finished : self->finished;
    return ok;
}

bool evaluation_read(evaluation *self, window area, const evaluation_target *targets, size_t count,
                     terrain_error **error)
{
    node_link *links = target_links(targets, count);
    bool ok = links ? evaluation_persist(self, attempt_window,
                                         &(window_read){area, targets, links, count}, error)
                    : fail_no_memory(error);
    free(links);
    return ok;
}
