// Long builds, run one at a time in the order they came, and kept across restarts.
#pragma once

#include "work/engine.h"
#include "work/job_record.h"

typedef struct jobs jobs;

// Picks up the jobs in the data folder.
jobs *jobs_start(engine *owner);
// The engine must be stopping. A running job goes back to the queue for the next start.
void jobs_stop(jobs *self);

// Checks the graph, and returns the job once it is safely stored.
json_t *jobs_submit(jobs *self, const buffer *text, json_t *query, json_t **problem);

json_t *jobs_find(jobs *self, const digest *id, json_t **problem);
json_t *jobs_list(jobs *self);
size_t jobs_count(jobs *self, const char *state);

// Cancels a job that has not ended, and stores it in `*cancelled`. Deletes one that has.
bool jobs_delete(jobs *self, const digest *id, json_t **cancelled, json_t **problem);
