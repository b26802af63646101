#pragma once

#include <time.h>

// Seconds since an arbitrary moment; it never runs backwards.
static inline double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// The moment `milliseconds` from now, for the timed waits of pthreads.
static inline struct timespec clock_deadline(long milliseconds)
{
    struct timespec then;
    clock_gettime(CLOCK_REALTIME, &then);
    then.tv_nsec += milliseconds % 1000 * 1000000;
    then.tv_sec += milliseconds / 1000 + then.tv_nsec / 1000000000;
    then.tv_nsec %= 1000000000;
    return then;
}
