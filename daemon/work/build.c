#include "work/build.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool read_window(const char *text, terrain_window *window)
{
    double numbers[4];
    if (!text_to_numbers(text, ',', numbers, COUNT_OF(numbers))) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (numbers[i] != floor(numbers[i]) || fabs(numbers[i]) > 0x1p53) {
            return false;
        }
    }
    *window = (terrain_window){numbers[0], numbers[1], numbers[2], numbers[3]};
    return window->columns > 0 && window->rows > 0;
}

static bool read_export(build *self, json_t **problem)
{
    self->request.size = sizeof self->request;
    self->export = (terrain_export_options){
        sizeof self->export,
        .select = json_member_text(self->query, "select"),
        .format = json_member_text(self->query, "format"),
        .request = &self->request,
    };
    const char *range = json_member_text(self->query, "range");
    if (range) {
        if (!text_to_numbers(range, ':', self->range, 2) || self->range[0] >= self->range[1]) {
            return problem_set(problem, 400, "range=%s: expected LO:HI with LO below HI", range);
        }
        self->export.range = self->range;
    }
    const char *mesh_error = json_member_text(self->query, "mesh_error");
    if (mesh_error && (!text_to_numbers(mesh_error, ',', &self->export.mesh_error, 1) ||
                       self->export.mesh_error < 0)) {
        return problem_set(problem, 400, "mesh_error=%s: expected metres, 0 or more", mesh_error);
    }
    const char *window = json_member_text(self->query, "window");
    return !window || read_window(window, &self->request.window) ||
           problem_set(problem, 400,
                       "window=%s: expected whole numbers X,Y,W,H with W and H above 0", window);
}

// The fingerprint covers operator revisions and files; the text covers what `select` can name.
static digest make_key(const build *self)
{
    const char *device = self->engine->settings->device;
    json_auto_t *parts =
        json_pack("[s s o O O]", terrain_version(), self->loaded->hash.hex,
                  json_text(device ? device : ""), self->loaded->summary, self->query);
    SCOPED char *joined = must_have(json_dumps(parts, JSON_SORT_KEYS));
    return digest_of(joined, strlen(joined));
}

build *build_load(engine *owner, build_kind kind, const buffer *text, json_t *query,
                  json_t **problem)
{
    build *self = zeroed(sizeof *self);
    self->engine = owner;
    self->kind = kind;
    self->query = json_deep_copy(query);
    const limits *allowed = &owner->settings->limits;
    uint64_t most_samples = kind == BUILD_JOB ? allowed->job_samples : allowed->graph.samples;
    if (read_export(self, problem)) {
        self->loaded = graphs_load(owner->graphs, text, self->query, most_samples, problem);
    }
    if (!self->loaded) {
        build_free(self);
        return NULL;
    }
    self->warnings = json_deep_copy(self->loaded->warnings);
    self->key = make_key(self);
    return self;
}

void build_free(build *self)
{
    if (!self) {
        return;
    }
    if (self->loaded) {
        graphs_release(self->engine->graphs, self->loaded);
    }
    json_decref(self->query);
    json_decref(self->warnings);
    json_decref(self->plan);
    free(self);
}

const char *build_output(const build *self)
{
    if (self->export.select) {
        return self->export.select;
    }
    const json_t *outputs = json_object_get(self->loaded->summary, "outputs");
    for (size_t i = 0; i < json_array_size(outputs); i++) {
        const char *name = json_member_text(json_array_get(outputs, i), "name");
        if (strcmp(name, "height") == 0) {
            return name;
        }
    }
    return NULL;
}

bool build_plan(build *self, const char *select, json_t **problem)
{
    terrain_error *error = NULL;
    self->plan =
        json_from_library(terrain_plan_json(self->loaded->graph, &self->request, select, &error));
    if (!self->plan) {
        return problem_from_library(problem, error);
    }
    self->samples = json_number_value(json_object_get(self->plan, "samples"));
    self->memory = json_number_value(json_object_get(self->plan, "memory"));
    self->work = json_number_value(json_object_get(self->plan, "work"));
    const limits *allowed = &self->engine->settings->limits;
    bool is_job = self->kind == BUILD_JOB;
    double most = (double)(is_job ? allowed->job_work : allowed->render_work);
    return self->work <= most ||
           problem_set(problem, 413,
                       "this needs %.3g sample passes, and the limit \"%s\" is %.3g%s", self->work,
                       is_job ? "job_work" : "render_work", most,
                       is_job ? "" : "; post it to /v1/jobs");
}
