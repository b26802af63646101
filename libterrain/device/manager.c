#include "device/manager.h"

#include "base/members.h"
#include "base/observer.h"
#include "device/diagnosis.h"
#include "device/host.h"
#include "device/state.h"

#include <stdlib.h>

struct device_manager {
    survey found;
    uint64_t memory;
    int lanes;

    // The first that opened, which is read without the lock.
    device *best;

    pthread_mutex_t lock;
    LIST_OF(device *) opened;
    // How far down the ranking opening has got.
    size_t tried;
};

static bool read_lanes(int *lanes, terrain_error **error)
{
    const char *text = host_variable("TERRAIN_LANES");
    if (!text) {
        return true;
    }
    char *end;
    long wanted = strtol(text, &end, 10);
    *lanes = (int)wanted;
    return (!*end && is_lane_count(wanted)) ||
           fail(error, TERRAIN_BAD_INPUT, "TERRAIN_LANES is \"%s\"; use 1, 2, 4, 8 or 16", text);
}

static void open_next(device_manager *manager, const terrain_observer *observer,
                      terrain_error **failures)
{
    const survey *found = &manager->found;
    const surveyed_device *entry = &found->devices[found->ranking.items[manager->tried++]];
    device_setup setup = {
        .memory = manager->memory,
        .work_per_second = entry->verdict.rating.copies,
        .lanes = manager->lanes,
        .is_exact = entry->verdict.kind == EXACT,
        .cache = found->cache,
        .prober = found->prober,
    };
    terrain_error *failure = NULL;
    device *opened = device_open(&entry->info, setup, &failure);
    if (!opened || !LIST_PUSH(&manager->opened, opened)) {
        device_close(opened);
        const char *cause = failure ? terrain_error_message(failure) : "out of memory";
        observer_warn(observer, "skipping %s: %s", entry->info.name, cause);
        fail_with(failures, failure, (error_place){.file = entry->info.name});
    } else if (!setup.is_exact) {
        observer_warn(observer, "results on %s differ from other devices' in their last bits (%s)",
                      entry->info.name, entry->verdict.rating.inexact);
    }
}

// Devices that could not be the best are tested only when the best lets us down.
static bool has_untried(device_manager *manager, const terrain_observer *observer,
                        terrain_error **failures)
{
    return (!manager->tried ||
            survey_complete(&manager->found, manager->tried, observer, failures)) &&
           manager->tried < manager->found.ranking.count;
}

static device *open_up_to(device_manager *manager, size_t rank, const terrain_observer *observer,
                          terrain_error **failures)
{
    pthread_mutex_lock(&manager->lock);
    while (rank >= manager->opened.count && has_untried(manager, observer, failures)) {
        open_next(manager, observer, failures);
    }
    device *result = rank < manager->opened.count ? manager->opened.items[rank] : NULL;
    pthread_mutex_unlock(&manager->lock);
    return result;
}

device *device_manager_device(device_manager *manager, size_t rank,
                              const terrain_observer *observer)
{
    return rank ? open_up_to(manager, rank, observer, NULL) : manager->best;
}

static bool check_name(const survey *found, terrain_error **error)
{
    for (size_t i = 0; i < found->count; i++) {
        if (found->devices[i].is_wanted) {
            return true;
        }
    }
    if (!found->count) {
        return true;
    }
    fail(error, TERRAIN_BAD_INPUT,
         "no device matches \"%s\"; give cpu, gpu, an index or part of a name", found->wanted);
    for (size_t i = 0; i < found->count; i++) {
        fail(error, TERRAIN_BAD_INPUT, "device %zu is %s", i, found->devices[i].info.name);
    }
    return false;
}

static void explain_lack(const survey *found, terrain_error **error)
{
    if (found->notes) {
        fail(error, TERRAIN_DEVICE_FAILED, "%s", terrain_error_message(found->notes));
    }
    for (size_t i = 0; i < found->count && !found->ranking.count; i++) {
        const surveyed_device *entry = &found->devices[i];
        if (entry->is_wanted && entry->verdict.kind == INEXACT) {
            fail(error, TERRAIN_DEVICE_FAILED,
                 "%s is inexact (%s), and exact results were asked for", entry->info.name,
                 entry->verdict.rating.inexact);
        }
    }
    json_t *problems = diagnose(found);
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const json_t *problem = json_array_get(problems, i);
        fail(error, TERRAIN_DEVICE_FAILED, "%s. %s", text_member(problem, "cause"),
             text_member(problem, "cure"));
    }
    json_decref(problems);
}

static bool open_best(device_manager *manager, const terrain_observer *observer,
                      terrain_error **error)
{
    const survey *found = &manager->found;
    terrain_error *failures = NULL;
    manager->best = open_up_to(manager, 0, observer, &failures);
    if (!manager->best) {
        fail(error, TERRAIN_DEVICE_FAILED, "no OpenCL device can be used");
        fail_with(error, failures, (error_place){0});
        explain_lack(found, error);
        return false;
    }
    terrain_error_free(failures);
    for (size_t i = 0; i < found->count; i++) {
        const surveyed_device *entry = &found->devices[i];
        if (entry->is_newly_rated && entry->verdict.kind == UNUSABLE) {
            observer_warn(observer, "skipping %s: %s", entry->info.name, entry->verdict.reason);
        }
    }
    return true;
}

device_manager *device_manager_create(const terrain_context_options *options, terrain_error **error)
{
    device_manager *manager = malloc(sizeof *manager);
    if (!manager) {
        fail_no_memory(error);
        return NULL;
    }
    *manager = (device_manager){.memory = options->memory, .lock = PTHREAD_MUTEX_INITIALIZER};
    survey_scope scope = options->rate_again ? RATE_WANTED : RATE_CONTENDERS;
    if (read_lanes(&manager->lanes, error) && survey_take(&manager->found, options, scope, error) &&
        check_name(&manager->found, error) && open_best(manager, &options->observer, error)) {
        return manager;
    }
    device_manager_free(manager);
    return NULL;
}

void device_manager_free(device_manager *manager)
{
    if (!manager) {
        return;
    }
    for (size_t i = 0; i < manager->opened.count; i++) {
        device_close(manager->opened.items[i]);
    }
    free(manager->opened.items);
    survey_free(&manager->found);
    free(manager);
}
