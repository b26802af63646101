// What the server cannot run without: each of these ends the process when it fails. Whatever a
// client can make large goes through a buffer and its budget instead.
#pragma once

#include <pthread.h>
#include <stddef.h>

void *must_have(void *allocation);
void *zeroed(size_t size);
pthread_t start_thread(void *(*run)(void *), void *argument);
