#include "core/must.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

void *must_have(void *allocation)
{
    if (!allocation) {
        warnx("out of memory");
        abort();
    }
    return allocation;
}

void *zeroed(size_t size)
{
    return must_have(calloc(1, size));
}

pthread_t start_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, run, argument);
    if (failure) {
        warnx("cannot start a thread: %s", strerror(failure));
        abort();
    }
    return thread;
}
