// Undoing what drivers do to the process that loads them. PoCL 3.1 and its LLVM install 15 signal
// handlers, which swallow SIGQUIT and make the host's division by zero succeed. CUDA 13's loader
// cuts OCL_ICD_FILENAMES at its first colon, in place, which hides drivers from child processes.
#pragma once

#include <signal.h>

enum { GUEST_SIGNALS = 32 };

typedef struct {
    struct sigaction handlers[GUEST_SIGNALS];
    // The variable's own bytes, and a copy of them.
    char *driver_names, *saved_names;
} guest_visit;

// One thread at a time is between these two.
void guest_enter(guest_visit *visit);
void guest_leave(const guest_visit *visit);
