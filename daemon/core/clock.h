// Monotonic time in seconds.
#pragma once

#include <pthread.h>
#include <time.h>

static inline double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

// Waits for the condition, but no longer than `seconds`.
static inline void clock_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds)
{
    double until = clock_now() + seconds;
    time_t whole = (time_t)until;
    struct timespec deadline = {whole, (long)((until - whole) * 1e9)};
    pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &deadline);
}
