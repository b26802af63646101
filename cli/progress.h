// Following the library's calls: a progress bar on a terminal, warnings, and stopping on a signal.
#pragma once

#include <terrain/terrain.h>

typedef struct {
    bool shows_bar, visible;
    // A log has no bar, so one line explains the wait of a first run.
    bool announces_compiling;
    double began, drawn;
    char activity[40];
    // When this activity was first seen, and how far it had come then.
    double activity_began, first_fraction;
} progress;

progress progress_start(bool quiet);
terrain_observer progress_observer(progress *self);
// Call before printing anything else.
void progress_clear(progress *self);

double seconds_now(void);

// From now on SIGINT, SIGTERM and SIGHUP cancel the running call, so that it removes its unfinished
// files. A second one ends the process at once.
void interruptions_catch(void);
// The signal that asked to stop, or 0.
int interruption(void);
