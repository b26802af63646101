#include "eval/state.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const node *node;
    node_timing timing;
} profile_row;

static int slowest_first(const void *a, const void *b)
{
    double first = ((const profile_row *)a)->timing.seconds;
    double second = ((const profile_row *)b)->timing.seconds;
    return (first < second) - (first > second);
}

json_t *evaluation_profile(const evaluation *self)
{
    profile_row *rows = calloc(self->graph->node_count + 1, sizeof *rows);
    json_t *nodes = rows ? json_array() : NULL;
    size_t count = 0;
    for (size_t i = 0; nodes && self->timings && i < self->graph->node_count; i++) {
        if (self->timings[i].samples > 0 || self->timings[i].cached) {
            rows[count++] = (profile_row){self->graph->nodes[i], self->timings[i]};
        }
    }
    if (rows) {
        qsort(rows, count, sizeof *rows, slowest_first);
    }
    for (const profile_row *row = rows; row && row < rows + count; row++) {
        json_array_append_new(nodes, json_pack("{s:s, s:s, s:f, s:I, s:b}", "node", row->node->name,
                                               "op", row->node->op->name, "seconds",
                                               fmax(row->timing.seconds, 0), "samples",
                                               (json_int_t)row->timing.samples, "cached",
                                               row->timing.samples == 0));
    }
    free(rows);
    return json_pack("{s:s, s:o}", "device", device_traits_of(self->device)->name, "nodes", nodes);
}
