#include "work/jobs.h"

#include "core/clock.h"
#include "store/disk.h"
#include "work/job_result.h"

#include <dirent.h>
#include <err.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A job that was running at two crashes may well be their cause.
enum { MOST_ATTEMPTS = 2 };
enum { RETRY_MICROSECONDS = 200000 };

static const char GRAPH_FILE[] = "graph.json", RECORD_FILE[] = "job.json";

struct jobs {
    engine *engine;
    pthread_mutex_t lock;
    pthread_cond_t queued;
    // By id.
    json_t *records;
    pthread_t worker;
};

// One attempt at a job.
typedef struct {
    jobs *owner;
    json_t *record;
    digest id;
    double deadline;
} attempt;

bool job_is(const json_t *job, const char *state)
{
    return strcmp(json_member_text(job, "state"), state) == 0;
}

bool job_has_ended(const json_t *job)
{
    return !job_is(job, "queued") && !job_is(job, "running");
}

static char *job_path(const store *data, const digest *id, const char *name)
{
    SCOPED char *folder = store_path(data, "jobs", id);
    return text_format("%s/%s", folder, name);
}

char *job_result_folder(const store *data, const digest *id)
{
    return job_path(data, id, "result");
}

static json_int_t integer_of(const json_t *record, const char *name)
{
    return json_integer_value(json_object_get(record, name));
}

static void count_attempt(json_t *record, int change)
{
    json_object_set_new(record, "attempts", json_integer(integer_of(record, "attempts") + change));
}

static void set_state(json_t *record, const char *state)
{
    json_object_set_new(record, "state", json_string(state));
    json_object_set_new(record, "activity", json_string(""));
    json_object_set_new(record, "progress", json_real(job_is(record, "done")));
}

static bool save(jobs *self, const digest *id, const json_t *record, json_t **problem)
{
    SCOPED char *path = job_path(&self->engine->store, id, RECORD_FILE);
    SCOPED char *text = must_have(json_dumps(record, 0));
    return store_rewrite(&self->engine->store, path, text, problem);
}

static void discard_result(jobs *self, const digest *id)
{
    SCOPED char *folder = job_result_folder(&self->engine->store, id);
    json_auto_t *absent = NULL;
    store_remove(&self->engine->store, folder, &absent);
}

// If the disk is too full to note the failure, the job runs again after a restart.
static void fail(jobs *self, const digest *id, json_t *record, json_t *problem)
{
    discard_result(self, id);
    set_state(record, "failed");
    json_object_del(record, "result");
    json_object_set(record, "error", problem);
    json_auto_t *unsaved = NULL;
    save(self, id, record, &unsaved);
}

static bool note_progress(void *user, const char *activity, double fraction)
{
    const attempt *self = user;
    pthread_mutex_lock(&self->owner->lock);
    bool wanted = job_is(self->record, "running");
    if (wanted) {
        json_object_set_new(self->record, "activity", json_text(activity));
        json_object_set_new(self->record, "progress", json_real(fmin(1, fmax(0, fraction))));
    }
    pthread_mutex_unlock(&self->owner->lock);
    return wanted && !self->owner->engine->stopping && clock_now() < self->deadline;
}

static void note_warning(void *user, const char *message)
{
    const attempt *self = user;
    pthread_mutex_lock(&self->owner->lock);
    json_add_warning(json_object_get(self->record, "warnings"), message);
    pthread_mutex_unlock(&self->owner->lock);
}

// Waits out a shortage of memory, which must not fail a job that was accepted.
static build *load(attempt *self, json_t *query, json_t **problem)
{
    engine *shared = self->owner->engine;
    SCOPED char *path = job_path(&shared->store, &self->id, GRAPH_FILE);
    for (;;) {
        buffer text = {&shared->request_memory};
        build *source =
            store_read(path, &text, problem) ? job_build_load(shared, &text, query, problem) : NULL;
        buffer_clear(&text);
        if (problem_status(*problem) != 503 || !note_progress(self, "waiting for memory", 0)) {
            return source;
        }
        json_decref(*problem);
        *problem = NULL;
        usleep(RETRY_MICROSECONDS);
    }
}

static json_t *run(attempt *self, json_t *query, json_t **problem)
{
    engine *shared = self->owner->engine;
    build *source = load(self, query, problem);
    if (!source) {
        return NULL;
    }
    for (size_t i = 0; i < json_array_size(source->warnings); i++) {
        note_warning(self, json_string_value(json_array_get(source->warnings, i)));
    }
    source->request.observer = (terrain_observer){note_progress, note_warning, self};
    uint64_t memory = engine_reserve(shared, source->memory, &source->request.observer);
    SCOPED char *folder = job_result_folder(&shared->store, &self->id);
    json_t *result = memory ? job_result_make(source, folder, problem) : NULL;
    budget_return(&shared->evaluation_memory, memory);
    build_free(source);
    return result;
}

static void conclude(attempt *self, json_t *result, json_t *cause)
{
    jobs *owner = self->owner;
    json_auto_t *problem = NULL;
    if (!job_is(self->record, "running")) {
        discard_result(owner, &self->id);
    } else if (result) {
        set_state(self->record, "done");
        json_object_set(self->record, "result", result);
        if (!save(owner, &self->id, self->record, &problem)) {
            fail(owner, &self->id, self->record, problem);
        }
    } else if (owner->engine->stopping) {
        set_state(self->record, "queued");
        count_attempt(self->record, -1);
        save(owner, &self->id, self->record, &problem);
    } else if (clock_now() >= self->deadline) {
        problem_set(&problem, 504, "the job ran past the limit \"job_seconds\" of %" PRIu64,
                    owner->engine->settings->limits.job_seconds);
        fail(owner, &self->id, self->record, problem);
    } else {
        fail(owner, &self->id, self->record, cause);
    }
}

// A job whose start cannot be noted stays queued until the disk has room.
static void await_room(jobs *self, json_t *record)
{
    set_state(record, "queued");
    count_attempt(record, -1);
    json_object_set_new(record, "activity", json_string("waiting for room on the disk"));
    clock_wait(&self->queued, &self->lock, RETRY_MICROSECONDS * 1e-6);
}

// Called with the lock, which it lets go while the job runs.
static void attempt_job(jobs *self, json_t *record)
{
    json_auto_t *held = json_incref(record), *problem = NULL, *result = NULL;
    json_auto_t *query = json_deep_copy(json_object_get(record, "query"));
    attempt current = {self, held,
                       .deadline = clock_now() + self->engine->settings->limits.job_seconds};
    digest_parse(json_member_text(record, "id"), &current.id);
    set_state(record, "running");
    count_attempt(record, 1);
    json_array_clear(json_object_get(record, "warnings"));
    if (save(self, &current.id, record, &problem)) {
        pthread_mutex_unlock(&self->lock);
        discard_result(self, &current.id);
        result = run(&current, query, &problem);
        pthread_mutex_lock(&self->lock);
    } else if (problem_status(problem) == 507) {
        await_room(self, record);
        return;
    }
    conclude(&current, result, problem);
}

static json_t *oldest_queued(jobs *self)
{
    json_t *oldest = NULL, *record;
    const char *id;
    json_object_foreach(self->records, id, record)
    {
        if (job_is(record, "queued") &&
            (!oldest || integer_of(record, "created") < integer_of(oldest, "created"))) {
            oldest = record;
        }
    }
    return oldest;
}

static void *work(void *argument)
{
    jobs *self = argument;
    pthread_mutex_lock(&self->lock);
    while (!self->engine->stopping) {
        json_t *record = oldest_queued(self);
        if (record) {
            attempt_job(self, record);
        } else {
            pthread_cond_wait(&self->queued, &self->lock);
        }
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static void recover(jobs *self, const digest *id)
{
    SCOPED char *path = job_path(&self->engine->store, id, RECORD_FILE);
    json_auto_t *record = json_load_file(path, 0, NULL), *problem = NULL;
    if (!json_is_string(json_object_get(record, "state"))) {
        warnx("%s is damaged; skipping that job", path);
        return;
    }
    json_object_set_new(record, "id", json_string(id->hex));
    json_object_set(self->records, id->hex, record);
    if (job_is(record, "cancelled")) {
        discard_result(self, id);
    } else if (job_is(record, "running") && integer_of(record, "attempts") < MOST_ATTEMPTS) {
        set_state(record, "queued");
    } else if (job_is(record, "running")) {
        problem_set(&problem, 500, "the server died twice while running this job");
        fail(self, id, record, problem);
    }
}

jobs *jobs_start(engine *owner)
{
    jobs *self = zeroed(sizeof *self);
    self->engine = owner;
    self->records = json_object();
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->queued, NULL);
    SCOPED char *folder = text_format("%s/jobs", owner->store.root);
    DIR *listing = must_have(opendir(folder));
    digest id;
    for (struct dirent *entry; (entry = readdir(listing));) {
        if (digest_parse(entry->d_name, &id)) {
            recover(self, &id);
        }
    }
    closedir(listing);
    must_have(pthread_create(&self->worker, NULL, work, self) == 0 ? self : NULL);
    return self;
}

void jobs_stop(jobs *self)
{
    pthread_mutex_lock(&self->lock);
    pthread_cond_signal(&self->queued);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->worker, NULL);
    json_decref(self->records);
    pthread_cond_destroy(&self->queued);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static json_t *new_record(const digest *id, const json_t *query)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    json_t *record = json_pack("{ss sI si so s[]}", "id", id->hex, "created",
                               (json_int_t)now.tv_sec * 1000 + now.tv_nsec / 1000000, "attempts", 0,
                               "query", json_deep_copy(query), "warnings");
    set_state(record, "queued");
    return record;
}

// `least_result` bytes must have room too, so that a hopeless job is refused at once.
static bool store_job(store *data, const digest *id, const json_t *record, const buffer *graph,
                      uint64_t least_result, json_t **problem)
{
    SCOPED char *folder = store_path(data, "jobs", id);
    SCOPED char *text = must_have(json_dumps(record, 0));
    draft job;
    bool stored = draft_open(&job, data, problem) && draft_reserve(&job, least_result, problem) &&
                  draft_begin_file(&job, GRAPH_FILE, problem) &&
                  draft_append(&job, graph->bytes, graph->size, problem) &&
                  draft_begin_file(&job, RECORD_FILE, problem) &&
                  draft_append(&job, text, strlen(text), problem) &&
                  draft_commit(&job, folder, problem);
    draft_close(&job);
    return stored;
}

json_t *jobs_submit(jobs *self, const buffer *text, json_t *query, json_t **problem)
{
    uint64_t most = self->engine->settings->limits.waiting_jobs;
    if (jobs_count(self, "queued") >= most) {
        problem_set(problem, 503, "the limit \"waiting_jobs\" of %" PRIu64 " is reached", most);
        return NULL;
    }
    build *source = job_build_load(self->engine, text, query, problem);
    if (!source) {
        return NULL;
    }
    uint64_t least_result = (uint64_t)source->samples;
    build_free(source);
    digest id = digest_random();
    json_auto_t *record = new_record(&id, query);
    if (!store_job(&self->engine->store, &id, record, text, least_result, problem)) {
        return NULL;
    }
    pthread_mutex_lock(&self->lock);
    json_object_set_new(self->records, id.hex, json_deep_copy(record));
    pthread_cond_signal(&self->queued);
    pthread_mutex_unlock(&self->lock);
    return json_incref(record);
}

static json_t *record_of(jobs *self, const digest *id, json_t **problem)
{
    json_t *record = json_object_get(self->records, id->hex);
    if (!record) {
        problem_set(problem, 404, "there is no job with this id");
    }
    return record;
}

json_t *jobs_find(jobs *self, const digest *id, json_t **problem)
{
    pthread_mutex_lock(&self->lock);
    json_t *copy = json_deep_copy(record_of(self, id, problem));
    pthread_mutex_unlock(&self->lock);
    return copy;
}

json_t *jobs_list(jobs *self)
{
    json_t *list = json_array(), *record;
    const char *id;
    pthread_mutex_lock(&self->lock);
    json_object_foreach(self->records, id, record)
    {
        json_array_append_new(list, json_deep_copy(record));
    }
    pthread_mutex_unlock(&self->lock);
    return list;
}

size_t jobs_count(jobs *self, const char *state)
{
    size_t count = 0;
    const char *id;
    json_t *record;
    pthread_mutex_lock(&self->lock);
    json_object_foreach(self->records, id, record)
    {
        count += job_is(record, state);
    }
    pthread_mutex_unlock(&self->lock);
    return count;
}

static bool cancel(jobs *self, const digest *id, json_t *record, json_t **cancelled,
                   json_t **problem)
{
    json_auto_t *changed = json_deep_copy(record);
    set_state(changed, "cancelled");
    if (!save(self, id, changed, problem)) {
        return false;
    }
    set_state(record, "cancelled");
    *cancelled = json_incref(changed);
    return true;
}

static bool forget(jobs *self, const digest *id, json_t **problem)
{
    SCOPED char *folder = store_path(&self->engine->store, "jobs", id);
    return store_remove(&self->engine->store, folder, problem) &&
           json_object_del(self->records, id->hex) == 0;
}

bool jobs_delete(jobs *self, const digest *id, json_t **cancelled, json_t **problem)
{
    pthread_mutex_lock(&self->lock);
    json_t *record = record_of(self, id, problem);
    bool done = record && (job_has_ended(record) ? forget(self, id, problem)
                                                 : cancel(self, id, record, cancelled, problem));
    pthread_mutex_unlock(&self->lock);
    return done;
}
