#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MOST_THREADS = 64 };

typedef struct {
    void (*job)(void *shared, size_t index);
    void *shared;
    size_t count;
    atomic_size_t next;
} job_queue;

size_t parallel_width(void)
{
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return cores < MOST_THREADS ? (size_t)cores : MOST_THREADS;
}

static void *drain(void *argument)
{
    job_queue *queue = argument;
    for (size_t index = queue->next++; index < queue->count; index = queue->next++) {
        queue->job(queue->shared, index);
    }
    return NULL;
}

void parallel_for(size_t count, void (*job)(void *shared, size_t index), void *shared)
{
    job_queue queue = {.job = job, .shared = shared, .count = count};
    pthread_t threads[MOST_THREADS];
    size_t width = parallel_width();
    size_t started = 0;
    while (started + 1 < width && started + 1 < count &&
           pthread_create(&threads[started], NULL, drain, &queue) == 0) {
        started++;
    }
    drain(&queue);
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
}
