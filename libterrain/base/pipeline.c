#include "base/pipeline.h"

#include "base/parallel.h"

#include <pthread.h>

enum { SLOTS_PER_THREAD = 3, MOST_SLOTS = 128 };

typedef struct {
    pipeline work;
    pthread_t taker;
    pthread_mutex_t lock;
    pthread_cond_t was_made, was_taken;
    size_t started, taken;
    bool has_failed, is_made[MOST_SLOTS];
} pipeline_state;

size_t pipeline_slots(void)
{
    size_t slots = SLOTS_PER_THREAD * parallel_width();
    return slots < MOST_SLOTS ? slots : MOST_SLOTS;
}

// These three are entered and left with the lock held.

static bool make_next(pipeline_state *self)
{
    if (self->started == self->work.count || self->started == self->taken + self->work.slots) {
        return false;
    }
    size_t index = self->started++;
    pthread_mutex_unlock(&self->lock);
    self->work.make(self->work.shared, index);
    pthread_mutex_lock(&self->lock);
    self->is_made[index % self->work.slots] = true;
    pthread_cond_signal(&self->was_made);
    return true;
}

static bool take_next(pipeline_state *self)
{
    size_t index = self->taken;
    if (!self->is_made[index % self->work.slots]) {
        return false;
    }
    pthread_mutex_unlock(&self->lock);
    bool ok = self->work.take(self->work.shared, index);
    pthread_mutex_lock(&self->lock);
    self->is_made[index % self->work.slots] = false;
    self->taken++;
    self->has_failed = !ok;
    pthread_cond_broadcast(&self->was_taken);
    return true;
}

static bool work_or_wait(pipeline_state *self, bool is_taker)
{
    if (self->has_failed || (is_taker ? self->taken : self->started) == self->work.count) {
        return false;
    }
    if (!(is_taker && take_next(self)) && !make_next(self)) {
        pthread_cond_wait(is_taker ? &self->was_made : &self->was_taken, &self->lock);
    }
    return true;
}

static void work_on(void *shared, size_t thread)
{
    (void)thread;
    pipeline_state *self = shared;
    bool is_taker = pthread_equal(pthread_self(), self->taker);
    pthread_mutex_lock(&self->lock);
    while (work_or_wait(self, is_taker)) {
    }
    pthread_mutex_unlock(&self->lock);
}

bool pipeline_run(pipeline work)
{
    pipeline_state self = {work, pthread_self(), PTHREAD_MUTEX_INITIALIZER,
                           PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};
    size_t width = parallel_width();
    parallel_for(width < work.count ? width : work.count, work_on, &self);
    // The others may have made everything before this thread had its turn.
    work_on(&self, 0);
    pthread_cond_destroy(&self.was_made);
    pthread_cond_destroy(&self.was_taken);
    pthread_mutex_destroy(&self.lock);
    return !self.has_failed;
}
