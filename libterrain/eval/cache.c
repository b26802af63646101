#include "eval/cache.h"

#include "base/clock.h"
#include "base/observer.h"
#include "ops/call_state.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <time.h>

enum { BUCKETS = 4096, WAIT_MILLISECONDS = 20 };

struct cache_entry {
    hash key;
    // One of the two.
    field samples;
    solution *solved;
    uint64_t bytes;
    // Being listed counts as one.
    size_t references;
    bool pending;
    LIST_ENTRY(cache_entry) in_bucket;
    TAILQ_ENTRY(cache_entry) by_age;
};

struct cache {
    pthread_mutex_t lock;
    pthread_cond_t settled;
    uint64_t limit, bytes;
    LIST_HEAD(, cache_entry) buckets[BUCKETS];
    // Oldest first. Pending entries are not here.
    TAILQ_HEAD(, cache_entry) ages;
};

cache *cache_create(uint64_t limit)
{
    cache *self = calloc(1, sizeof *self);
    if (self) {
        pthread_mutex_init(&self->lock, NULL);
        pthread_cond_init(&self->settled, NULL);
        TAILQ_INIT(&self->ages);
        self->limit = limit;
    }
    return self;
}

static void unreference(cache_entry *entry)
{
    if (--entry->references) {
        return;
    }
    device_buffer_release(entry->samples.buffer);
    if (entry->solved) {
        solution_clear(entry->solved);
    }
    free(entry->solved);
    free(entry);
}

static void shrink_to(cache *self, uint64_t bytes)
{
    while (self->bytes > bytes) {
        cache_entry *oldest = TAILQ_FIRST(&self->ages);
        TAILQ_REMOVE(&self->ages, oldest, by_age);
        LIST_REMOVE(oldest, in_bucket);
        self->bytes -= oldest->bytes;
        unreference(oldest);
    }
}

void cache_empty(cache *self)
{
    pthread_mutex_lock(&self->lock);
    shrink_to(self, 0);
    pthread_mutex_unlock(&self->lock);
}

void cache_free(cache *self)
{
    if (self) {
        cache_empty(self);
        pthread_cond_destroy(&self->settled);
        pthread_mutex_destroy(&self->lock);
        free(self);
    }
}

uint64_t cache_limit(const cache *self)
{
    return self->limit;
}

// `area` is NULL for a solution.
static cache_entry *find(cache *self, hash key, const window *area)
{
    cache_entry *entry = LIST_FIRST(&self->buckets[key.low % BUCKETS]);
    while (entry && !(hash_equal(entry->key, key) &&
                      (!area || window_contains(entry->samples.window, *area)))) {
        entry = LIST_NEXT(entry, in_bucket);
    }
    if (entry && !entry->pending) {
        TAILQ_REMOVE(&self->ages, entry, by_age);
        TAILQ_INSERT_TAIL(&self->ages, entry, by_age);
    }
    return entry;
}

static cache_entry *add_pending(cache *self, hash key)
{
    cache_entry *entry = calloc(1, sizeof *entry);
    if (entry) {
        *entry = (cache_entry){.key = key, .references = 1, .pending = true};
        LIST_INSERT_HEAD(&self->buckets[key.low % BUCKETS], entry, in_bucket);
    }
    return entry;
}

static void settle(cache *self, cache_entry *entry, bool keep)
{
    entry->pending = false;
    if (!keep || entry->bytes > self->limit) {
        LIST_REMOVE(entry, in_bucket);
        unreference(entry);
        return;
    }
    shrink_to(self, self->limit - entry->bytes);
    TAILQ_INSERT_TAIL(&self->ages, entry, by_age);
    self->bytes += entry->bytes;
}

bool cache_find_field(cache *self, hash key, window area, field *found)
{
    pthread_mutex_lock(&self->lock);
    cache_entry *entry = find(self, key, &area);
    if (entry) {
        *found = field_crop(entry->samples, area);
        device_buffer_retain(found->buffer);
    }
    pthread_mutex_unlock(&self->lock);
    return entry != NULL;
}

void cache_keep_field(cache *self, hash key, field samples)
{
    pthread_mutex_lock(&self->lock);
    cache_entry *entry = find(self, key, &samples.window) ? NULL : add_pending(self, key);
    if (entry) {
        entry->samples = samples;
        entry->bytes = sizeof *entry;
        if (device_buffer_retain(samples.buffer)) {
            entry->bytes += device_buffer_bytes(samples.buffer);
        }
        settle(self, entry, true);
    }
    pthread_mutex_unlock(&self->lock);
}

static bool wait_briefly(cache *self, const terrain_observer *observer, terrain_error **error)
{
    struct timespec until = clock_deadline(WAIT_MILLISECONDS);
    pthread_cond_timedwait(&self->settled, &self->lock, &until);
    pthread_mutex_unlock(&self->lock);
    bool go_on = observer_progress(observer, "waiting for the same work", 0, error);
    pthread_mutex_lock(&self->lock);
    return go_on;
}

static cache_entry *add_claimed(cache *self, hash key, terrain_error **error)
{
    solution *solved = calloc(1, sizeof *solved);
    cache_entry *entry = solved ? add_pending(self, key) : NULL;
    if (!entry) {
        free(solved);
        fail_no_memory(error);
        return NULL;
    }
    entry->solved = solved;
    return entry;
}

cache_entry *cache_claim(cache *self, hash key, const terrain_observer *observer, bool *claimed,
                         terrain_error **error)
{
    pthread_mutex_lock(&self->lock);
    cache_entry *entry = find(self, key, NULL);
    bool go_on = true;
    while (go_on && entry && entry->pending) {
        go_on = wait_briefly(self, observer, error);
        entry = go_on ? find(self, key, NULL) : NULL;
    }
    *claimed = go_on && !entry;
    if (*claimed) {
        entry = add_claimed(self, key, error);
    }
    if (entry) {
        entry->references++;
    }
    pthread_mutex_unlock(&self->lock);
    return entry;
}

void cache_settle(cache *self, cache_entry *entry, bool solved)
{
    pthread_mutex_lock(&self->lock);
    entry->bytes = solution_bytes(entry->solved);
    settle(self, entry, solved);
    pthread_cond_broadcast(&self->settled);
    pthread_mutex_unlock(&self->lock);
}

solution *cache_solution(cache_entry *entry)
{
    return entry->solved;
}

cache_entry *cache_retain(cache *self, cache_entry *entry)
{
    pthread_mutex_lock(&self->lock);
    entry->references++;
    pthread_mutex_unlock(&self->lock);
    return entry;
}

void cache_release(cache *self, cache_entry *entry)
{
    if (entry) {
        pthread_mutex_lock(&self->lock);
        unreference(entry);
        pthread_mutex_unlock(&self->lock);
    }
}
