// Long builds, run one at a time in the order they came, and kept across restarts.
//
// A job is described by a JSON object with "id", "state", "activity", "progress", "warnings",
// "created", "attempts", "query", and "error" or "result" once it has ended.
#pragma once

#include "work/engine.h"

typedef struct jobs jobs;

// Picks up the jobs in the data folder. One that was running is queued again, once.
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

bool job_is(const json_t *job, const char *state);
bool job_has_ended(const json_t *job);

// The folder whose only file is a finished job's result.
char *job_result_folder(const store *data, const digest *id);
