#include "work/engine.h"

#include <math.h>
#include <unistd.h>

enum { RETRY_MICROSECONDS = 10000 };

bool engine_open(engine *self, const settings *given, json_t **problem)
{
    uint64_t memory = given->limits.memory;
    *self = (engine){
        .settings = given,
        .sandbox = {&self->store, given->files},
        .evaluation_memory = {memory - memory / 3},
        .request_memory = {memory / 3},
    };
    self->graphs =
        graphs_new(&self->sandbox, &given->limits, &self->request_memory, &self->stopping);
    json_auto_t *cause = NULL;
    if (!store_open(&self->store, given->data, given->limits.data_bytes, &cause)) {
        return problem_set(problem, 500, "--data %s: %s", given->data,
                           json_member_text(cause, "detail"));
    }
    terrain_context_options options = {
        sizeof options,
        .device = given->device,
        .memory = self->evaluation_memory.limit,
    };
    terrain_error *error = NULL;
    self->context = terrain_context_create(&options, &error);
    self->devices = self->context ? terrain_devices_json(&options, &error) : NULL;
    return self->devices || problem_from_library(problem, error);
}

void engine_close(engine *self)
{
    graphs_free(self->graphs);
    terrain_context_free(self->context);
    terrain_free(self->devices);
    store_close(&self->store);
}

uint64_t engine_reserve(engine *self, double bytes, const terrain_observer *observer)
{
    // The library tiles what does not fit. Leaving a quarter free lets small requests pass.
    uint64_t share = (uint64_t)fmax(1, fmin(bytes, 0.75 * self->evaluation_memory.limit));
    while (observer->progress(observer->user, "waiting for memory", 0)) {
        if (budget_take(&self->evaluation_memory, share)) {
            return share;
        }
        usleep(RETRY_MICROSECONDS);
    }
    return 0;
}
