#include "device/guest.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// Signal handlers belong to the process, so this lock cannot belong to a context. Without it one
// thread could save a driver's handlers as the host's. It also keeps two threads out of PoCL 3.1's
// start-up, which shows the second one no devices.
static pthread_mutex_t visiting = PTHREAD_MUTEX_INITIALIZER;

void guest_enter(guest_visit *visit)
{
    pthread_mutex_lock(&visiting);
    visit->driver_names = getenv("OCL_ICD_FILENAMES");
    visit->saved_names = visit->driver_names ? strdup(visit->driver_names) : NULL;
    for (int number = 1; number < GUEST_SIGNALS; number++) {
        sigaction(number, NULL, &visit->handlers[number]);
    }
}

void guest_leave(const guest_visit *visit)
{
    for (int number = 1; number < GUEST_SIGNALS; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 &&
            now.sa_handler != visit->handlers[number].sa_handler) {
            sigaction(number, &visit->handlers[number], NULL);
        }
    }
    if (visit->saved_names && strcmp(visit->driver_names, visit->saved_names) != 0) {
        memcpy(visit->driver_names, visit->saved_names, strlen(visit->saved_names) + 1);
    }
    free(visit->saved_names);
    pthread_mutex_unlock(&visiting);
}
