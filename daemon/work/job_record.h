// One job, as JSON and in the data folder. Its record is an object with "id", "state", "activity",
// "progress", "warnings", "created", "attempts", "query", and "error" or "result" once it has
// ended.
#pragma once

#include "store/store.h"

// Stores a new, queued job. `least_result` bytes must have room too, so that a hopeless job is
// refused at once.
json_t *job_create(store *data, const buffer *graph, const json_t *query, uint64_t least_result,
                   json_t **problem);

// Reads a record after a start. A job that was running is queued again, once. NULL if damaged.
json_t *job_recover(store *data, const digest *id);

bool job_is(const json_t *job, const char *state);
bool job_has_ended(const json_t *job);
bool job_is_older(const json_t *job, const json_t *other);
digest job_id(const json_t *job);

// These change only the record.
void job_set_state(json_t *job, const char *state);
void job_begin_attempt(json_t *job);
// Back to the queue, as if the attempt had not begun.
void job_undo_attempt(json_t *job);

bool job_save(store *data, const json_t *job, json_t **problem);
// If the disk is too full to note the failure, the job runs again after a restart.
void job_fail(store *data, json_t *job, json_t *problem);

bool job_read_graph(const store *data, const digest *id, buffer *into, json_t **problem);
// The folder whose only file is a finished job's result.
char *job_result_folder(const store *data, const digest *id);
void job_discard_result(store *data, const digest *id);
