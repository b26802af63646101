#include "device/survey.h"

#include "base/observer.h"
#include "device/host.h"
#include "device/listing.h"
#include "device/probe.h"
#include "device/store.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

// A rating that no CPU is expected to reach for each of its threads. A 2 GHz Xeon rates 16e6.
static const double FASTEST_CORE = 60e6;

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
    verdict *kept = store_read(self->cache, STORE_VERDICTS, verdict_key(&entry->info), &size);
    if (kept && size == sizeof *kept && (kept->kind != UNUSABLE || failure_is_recent(kept->time))) {
        entry->verdict = *kept;
    }
    free(kept);
}

// A device whose test is cancelled stays untested.
static void judge(const survey *self, surveyed_device *entry, const terrain_observer *observer)
{
    if (!observer_progress(observer, "testing devices", 0, NULL)) {
        return;
    }
    verdict *result = &entry->verdict;
    memset(result, 0, sizeof *result);
    terrain_error *failure = NULL;
    if (self->prober ? probe_rating(self->prober, &entry->info, observer, &result->rating, &failure)
                     : rate_device(&entry->info, &result->rating, &failure)) {
        result->kind = *result->rating.inexact ? INEXACT : EXACT;
    } else if (terrain_error_status(failure) == TERRAIN_CANCELLED) {
        terrain_error_free(failure);
        return;
    } else {
        result->kind = UNUSABLE;
        snprintf(result->reason, sizeof result->reason, "%s", terrain_error_message(failure));
        terrain_error_free(failure);
    }
    result->time = time(NULL);
    entry->is_newly_rated = true;
    store_write(self->cache, STORE_VERDICTS, verdict_key(&entry->info), result, sizeof *result);
}

static bool is_better(const verdict *a, const verdict *b)
{
    return a->kind != b->kind ? a->kind > b->kind
                              : rating_score(&a->rating) > rating_score(&b->rating);
}

static bool rank(survey *self, size_t settled, terrain_error **error)
{
    for (size_t i = 0; i < self->count; i++) {
        surveyed_device *entry = &self->devices[i];
        const verdict *own = &entry->verdict;
        if (!entry->is_wanted || entry->is_ranked ||
            own->kind < (self->exact_only ? EXACT : INEXACT)) {
            continue;
        }
        if (!LIST_PUSH(&self->ranking, i)) {
            return fail_no_memory(error);
        }
        entry->is_ranked = true;
        size_t *order = self->ranking.items;
        for (size_t at = self->ranking.count - 1;
             at > settled && is_better(own, &self->devices[order[at - 1]].verdict); at--) {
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
    // The most cores that an exact GPU is known to beat.
    atomic_int cores_beaten;
} judging;

// An observer runs on its caller's thread only.
static bool report_judging(judging *all, const char *activity)
{
    if (pthread_equal(pthread_self(), all->caller) && !all->cancelled) {
        all->cancelled = !observer_progress(all->observer, activity, 0, NULL);
    }
    return !all->cancelled;
}

static void note_cores_beaten(judging *all, const surveyed_device *entry)
{
    if (all->scope == RATE_CONTENDERS && !entry->info.is_cpu && entry->is_wanted &&
        entry->verdict.kind == EXACT) {
        double cores = fmin(rating_score(&entry->verdict.rating) / FASTEST_CORE, INT_MAX);
        all->cores_beaten = (int)fmax(cores, all->cores_beaten);
    }
}

typedef struct {
    judging *all;
    const device_info *info;
} hearing;

static bool is_worth_going_on(void *user, const char *activity, double fraction)
{
    (void)fraction;
    const hearing *one = user;
    int cores = one->info->is_cpu ? one->info->units : 0;
    return report_judging(one->all, activity) && !(cores && cores <= one->all->cores_beaten);
}

static void judge_kind(judging *all, bool cpus)
{
    for (size_t i = 0; i < all->self->count && !all->cancelled; i++) {
        surveyed_device *entry = &all->self->devices[i];
        if (entry->info.is_cpu == cpus && entry->verdict.kind == UNTESTED &&
            (entry->is_wanted || all->scope == RATE_ALL)) {
            hearing one = {all, &entry->info};
            judge(all->self, entry,
                  &(terrain_observer){.progress = is_worth_going_on, .user = &one});
            note_cores_beaten(all, entry);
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
    for (size_t i = 0; i < all->self->count; i++) {
        note_cores_beaten(all, &all->self->devices[i]);
    }
    pthread_t thread;
    bool is_threaded = all->self->prober && has_untested_gpu(all->self) &&
                       pthread_create(&thread, NULL, judge_gpus, all) == 0;
    if (!is_threaded) {
        judge_gpus(all);
    }
    judge_kind(all, true);
    if (is_threaded) {
        while (all->kinds_done < 2 && report_judging(all, "testing devices")) {
            nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
        }
        pthread_join(thread, NULL);
    }
    return !all->cancelled || fail_cancelled(error);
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
    *self = (survey){.cache = store_choose(options), .exact_only = options->exact_only};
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
              rank(self, 0, error);
    free(found.items);
    return ok;
}

bool survey_complete(survey *self, size_t settled, const terrain_observer *observer,
                     terrain_error **error)
{
    return judge_untested(&(judging){self, RATE_WANTED, observer, pthread_self()}, error) &&
           rank(self, settled, error);
}

void survey_free(survey *self)
{
    free(self->cache.folder);
    free(self->wanted);
    free(self->devices);
    free(self->ranking.items);
    terrain_error_free(self->notes);
}
