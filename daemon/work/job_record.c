#include "work/job_record.h"

#include <err.h>
#include <string.h>
#include <time.h>

// A job that was running at two crashes may well be their cause.
enum { MOST_ATTEMPTS = 2 };

static const char GRAPH_FILE[] = "graph.json", RECORD_FILE[] = "job.json";

static json_int_t integer_of(const json_t *job, const char *name)
{
    return json_integer_value(json_object_get(job, name));
}

bool job_is(const json_t *job, const char *state)
{
    return strcmp(json_member_text(job, "state"), state) == 0;
}

bool job_has_ended(const json_t *job)
{
    return !job_is(job, "queued") && !job_is(job, "running");
}

bool job_is_older(const json_t *job, const json_t *other)
{
    return integer_of(job, "created") < integer_of(other, "created");
}

digest job_id(const json_t *job)
{
    digest id;
    digest_parse(json_member_text(job, "id"), &id);
    return id;
}

void job_set_state(json_t *job, const char *state)
{
    json_object_set_new(job, "state", json_string(state));
    json_object_set_new(job, "activity", json_string(""));
    json_object_set_new(job, "progress", json_real(job_is(job, "done")));
}

void job_begin_attempt(json_t *job)
{
    job_set_state(job, "running");
    json_object_set_new(job, "attempts", json_integer(integer_of(job, "attempts") + 1));
    json_object_set_new(job, "warnings", json_array());
}

void job_undo_attempt(json_t *job)
{
    job_set_state(job, "queued");
    json_object_set_new(job, "attempts", json_integer(integer_of(job, "attempts") - 1));
}

static char *job_path(const store *data, const digest *id, const char *name)
{
    SCOPED char *folder = store_path(data, "jobs", id);
    return text_format("%s/%s", folder, name);
}

bool job_read_graph(const store *data, const digest *id, buffer *into, json_t **problem)
{
    SCOPED char *path = job_path(data, id, GRAPH_FILE);
    return store_read(path, into, problem);
}

char *job_result_folder(const store *data, const digest *id)
{
    return job_path(data, id, "result");
}

void job_discard_result(store *data, const digest *id)
{
    SCOPED char *folder = job_result_folder(data, id);
    json_auto_t *absent = NULL;
    store_remove(data, folder, &absent);
}

bool job_save(store *data, const json_t *job, json_t **problem)
{
    digest id = job_id(job);
    SCOPED char *path = job_path(data, &id, RECORD_FILE);
    SCOPED char *text = must_have(json_dumps(job, 0));
    return store_rewrite(data, path, text, problem);
}

void job_fail(store *data, json_t *job, json_t *problem)
{
    digest id = job_id(job);
    job_discard_result(data, &id);
    job_set_state(job, "failed");
    json_object_del(job, "result");
    json_object_set(job, "error", problem);
    json_auto_t *unsaved = NULL;
    job_save(data, job, &unsaved);
}

static json_t *new_record(const digest *id, const json_t *query)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    json_t *job = json_pack("{ss sI si so s[]}", "id", id->hex, "created",
                            (json_int_t)now.tv_sec * 1000 + now.tv_nsec / 1000000, "attempts", 0,
                            "query", json_deep_copy(query), "warnings");
    job_set_state(job, "queued");
    return job;
}

json_t *job_create(store *data, const buffer *graph, const json_t *query, uint64_t least_result,
                   json_t **problem)
{
    digest id = digest_random();
    json_auto_t *job = new_record(&id, query);
    SCOPED char *folder = store_path(data, "jobs", &id);
    SCOPED char *text = must_have(json_dumps(job, 0));
    draft files;
    bool stored =
        draft_open(&files, data, problem) && draft_reserve(&files, least_result, problem) &&
        draft_begin_file(&files, GRAPH_FILE, problem) &&
        draft_append(&files, graph->bytes, graph->size, problem) &&
        draft_begin_file(&files, RECORD_FILE, problem) &&
        draft_append(&files, text, strlen(text), problem) && draft_commit(&files, folder, problem);
    draft_close(&files);
    return stored ? json_incref(job) : NULL;
}

json_t *job_recover(store *data, const digest *id)
{
    SCOPED char *path = job_path(data, id, RECORD_FILE);
    json_auto_t *job = json_load_file(path, 0, NULL), *problem = NULL;
    if (!job || json_unpack_ex(job, NULL, JSON_VALIDATE_ONLY, "{ss s{}}", "state", "query") != 0) {
        warnx("%s is damaged; skipping that job", path);
        return NULL;
    }
    json_object_set_new(job, "id", json_string(id->hex));
    if (job_is(job, "cancelled")) {
        job_discard_result(data, id);
    } else if (job_is(job, "running") && integer_of(job, "attempts") < MOST_ATTEMPTS) {
        job_set_state(job, "queued");
    } else if (job_is(job, "running")) {
        problem_set(&problem, 500, "the server died twice while running this job");
        job_fail(data, job, problem);
    }
    return json_incref(job);
}
