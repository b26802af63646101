#include "device/survey.h"

#include "base/observer.h"
#include "device/host.h"
#include "device/listing.h"
#include "device/probe.h"
#include "device/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

static const char VERDICTS[] = "verdicts";

static bool matches(const device_info *info, size_t index, const char *wanted)
{
    if (!wanted) {
        return true;
    }
    if (strcasecmp(wanted, "gpu") == 0) {
        return info->is_gpu;
    }
    if (strcasecmp(wanted, "cpu") == 0) {
        return info->is_cpu;
    }
    // A longer number is part of a name, as in "4090".
    if (strlen(wanted) <= 2 && !wanted[strspn(wanted, "0123456789")]) {
        return strtoul(wanted, NULL, 10) == index;
    }
    return strcasestr(info->name, wanted) || strcasestr(info->platform, wanted);
}

static hash verdict_key(const device_info *info)
{
    hash key = hash_add_text(info->model, TERRAIN_VERSION);
    return HASH_ADD(HASH_ADD(key, info->twin), info->units);
}

static void recall(const survey *self, surveyed_device *entry)
{
    size_t size = 0;
    verdict *kept = store_read(self->cache_folder, VERDICTS, verdict_key(&entry->info), &size);
    if (kept && size == sizeof *kept && (kept->kind != UNUSABLE || failure_is_recent(kept->time))) {
        entry->verdict = *kept;
    }
    free(kept);
}

static bool judge(const survey *self, surveyed_device *entry, const terrain_observer *observer,
                  terrain_error **error)
{
    if (!observer_progress(observer, "testing devices", 0, error)) {
        return false;
    }
    verdict *result = &entry->verdict;
    memset(result, 0, sizeof *result);
    terrain_error *failure = NULL;
    if (self->prober ? probe_rating(self->prober, &entry->info, observer, &result->rating, &failure)
                     : rate_device(&entry->info, &result->rating, &failure)) {
        result->kind = *result->rating.inexact ? INEXACT : EXACT;
    } else if (terrain_error_status(failure) == TERRAIN_CANCELLED) {
        return fail_with(error, failure, (error_place){0});
    } else {
        result->kind = UNUSABLE;
        snprintf(result->reason, sizeof result->reason, "%s", terrain_error_message(failure));
        terrain_error_free(failure);
    }
    result->time = time(NULL);
    entry->is_newly_rated = true;
    store_write(self->cache_folder, VERDICTS, verdict_key(&entry->info), result, sizeof *result);
    return true;
}

static bool is_better(const verdict *a, const verdict *b)
{
    return a->kind != b->kind ? a->kind > b->kind
                              : rating_score(&a->rating) > rating_score(&b->rating);
}

static bool rank(survey *self, bool exact_only, terrain_error **error)
{
    for (size_t i = 0; i < self->count; i++) {
        const verdict *own = &self->devices[i].verdict;
        if (!self->devices[i].is_wanted || own->kind < (exact_only ? EXACT : INEXACT)) {
            continue;
        }
        if (!LIST_PUSH(&self->ranking, i)) {
            return fail_no_memory(error);
        }
        size_t *order = self->ranking.items;
        for (size_t at = self->ranking.count - 1;
             at > 0 && is_better(own, &self->devices[order[at - 1]].verdict); at--) {
            order[at] = order[at - 1];
            order[at - 1] = i;
        }
    }
    return true;
}

typedef struct {
    survey *self;
    survey_scope scope;
    const terrain_observer *observer;
    pthread_t caller;
    atomic_int kinds_done;
    atomic_bool cancelled;
} judging;

// An observer runs on its caller's thread only.
static bool report_judging(void *user, const char *activity, double fraction)
{
    judging *all = user;
    if (pthread_equal(pthread_self(), all->caller) && !all->cancelled) {
        all->cancelled = !observer_progress(all->observer, activity, fraction, NULL);
    }
    return !all->cancelled;
}

static void judge_kind(judging *all, bool cpus)
{
    terrain_observer observer = {.progress = report_judging, .user = all};
    for (size_t i = 0; i < all->self->count && !all->cancelled; i++) {
        surveyed_device *entry = &all->self->devices[i];
        if (entry->info.is_cpu == cpus && entry->verdict.kind == UNTESTED &&
            (entry->is_wanted || all->scope == RATE_ALL)) {
            judge(all->self, entry, &observer, NULL);
        }
    }
    all->kinds_done++;
}

static void *judge_gpus(void *all)
{
    judge_kind(all, false);
    return NULL;
}

static bool has_untested_gpu(const survey *self)
{
    for (size_t i = 0; i < self->count; i++) {
        const surveyed_device *entry = &self->devices[i];
        if (!entry->info.is_cpu && entry->is_wanted && entry->verdict.kind == UNTESTED) {
            return true;
        }
    }
    return false;
}

// GPUs are probed beside CPUs. Two runtimes on one CPU would spoil each other's timings.
static bool judge_untested(judging *all, terrain_error **error)
{
    pthread_t thread;
    bool is_threaded = all->self->prober && has_untested_gpu(all->self) &&
                       pthread_create(&thread, NULL, judge_gpus, all) == 0;
    judge_kind(all, true);
    if (is_threaded) {
        while (all->kinds_done < 2 && report_judging(all, "testing devices", 0)) {
            nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
        }
        pthread_join(thread, NULL);
    } else {
        judge_gpus(all);
    }
    return !all->cancelled || fail(error, TERRAIN_CANCELLED, "cancelled");
}

// Remembered failures are tried again at once when no other device will do.
static bool judge_all(survey *self, const terrain_context_options *options, survey_scope scope,
                      terrain_error **error)
{
    bool has_usable = false;
    for (size_t i = 0; i < self->count && !options->rate_again; i++) {
        surveyed_device *entry = &self->devices[i];
        recall(self, entry);
        has_usable |= entry->is_wanted && entry->verdict.kind > UNUSABLE;
    }
    for (size_t i = 0; i < self->count && !has_usable; i++) {
        if (self->devices[i].verdict.kind == UNUSABLE) {
            self->devices[i].verdict.kind = UNTESTED;
        }
    }
    return judge_untested(&(judging){self, scope, &options->observer, pthread_self()}, error);
}

static bool adopt(survey *self, const device_list *found, terrain_error **error)
{
    self->devices = calloc(found->count + 1, sizeof *self->devices);
    if (!self->devices) {
        return fail_no_memory(error);
    }
    self->count = found->count;
    for (size_t i = 0; i < found->count; i++) {
        self->devices[i].info = found->items[i];
        self->devices[i].is_wanted = matches(&found->items[i], i, self->wanted);
    }
    return true;
}

bool survey_take(survey *self, const terrain_context_options *options, survey_scope scope,
                 terrain_error **error)
{
    *self = (survey){.cache_folder = store_folder(options->cache_folder)};
    self->prober = prober_find(&self->found_prober) ? &self->found_prober : NULL;
    const char *wanted =
        options->device && *options->device ? options->device : host_variable("TERRAIN_DEVICE");
    self->wanted = wanted ? strdup(wanted) : NULL;
    if (wanted && !self->wanted) {
        return fail_no_memory(error);
    }
    device_list found = {0};
    bool ok = list_devices_safely(self, options->rate_again, &options->observer, &found, error) &&
              adopt(self, &found, error) && judge_all(self, options, scope, error) &&
              rank(self, options->exact_only, error);
    free(found.items);
    return ok;
}

void survey_free(survey *self)
{
    free(self->cache_folder);
    free(self->wanted);
    free(self->devices);
    free(self->ranking.items);
    terrain_error_free(self->notes);
}
