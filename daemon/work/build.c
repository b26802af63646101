#include "work/build.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// A parsed document takes about this many times the room of its text.
enum { PARSED_GROWTH = 16 };

static const char PARAMETER_PREFIX[] = "set.";

const char *query_value(const json_t *query, const char *name)
{
    return json_string_value(json_object_get(query, name));
}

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
        .select = query_value(self->query, "select"),
        .format = query_value(self->query, "format"),
        .request = &self->request,
    };
    const char *range = query_value(self->query, "range");
    if (range) {
        if (!text_to_numbers(range, ':', self->range, 2) || self->range[0] >= self->range[1]) {
            return problem_set(problem, 400, "range=%s: expected LO:HI with LO below HI", range);
        }
        self->export.range = self->range;
    }
    const char *mesh_error = query_value(self->query, "mesh_error");
    if (mesh_error && (!text_to_numbers(mesh_error, ',', &self->export.mesh_error, 1) ||
                       self->export.mesh_error < 0)) {
        return problem_set(problem, 400, "mesh_error=%s: expected metres, 0 or more", mesh_error);
    }
    const char *window = query_value(self->query, "window");
    return !window || read_window(window, &self->request.window) ||
           problem_set(problem, 400,
                       "window=%s: expected whole numbers X,Y,W,H with W and H above 0", window);
}

static char **list_parameters(json_t *query, size_t *count)
{
    char **parameters = zeroed((json_object_size(query) + 1) * sizeof *parameters);
    const char *name;
    json_t *value;
    json_object_foreach(query, name, value)
    {
        if (text_starts(name, PARAMETER_PREFIX)) {
            parameters[(*count)++] =
                text_format("%s=%s", name + strlen(PARAMETER_PREFIX), json_string_value(value));
        }
    }
    return parameters;
}

// Loading with a preset's layout lets erosion run on the very samples that are written.
static const char *layout_for(const char *preset)
{
    if (!preset) {
        return NULL;
    }
    return strcasecmp(preset, "terrain3d") == 0 ? "cell" : "vertex";
}

static bool parse(build *self, const buffer *text, const uint32_t *seed, terrain_error **error)
{
    const limits *allowed = &self->engine->settings->limits;
    terrain_limits graph_limits = allowed->graph;
    if (self->kind == BUILD_JOB) {
        graph_limits.samples = allowed->job_samples;
    }
    terrain_graph_options options = {
        sizeof options,
        .seed = seed,
        .resolution = query_value(self->query, "resolution"),
        .layout = layout_for(query_value(self->query, "preset")),
        .resolve_file = sandbox_resolve,
        .user = &self->engine->sandbox,
        .limits = &graph_limits,
        .observer = {.warning = json_add_warning, .user = self->warnings},
    };
    char **parameters = list_parameters(self->query, &options.param_count);
    options.params = (const char *const *)parameters;
    self->graph = terrain_graph_parse(text->size ? text->bytes : "", text->size, &options, error);
    for (size_t i = 0; i < options.param_count; i++) {
        free(parameters[i]);
    }
    free(parameters);
    self->world.size = sizeof self->world;
    return self->graph && terrain_graph_world(self->graph, &self->world, error) &&
           (self->summary = json_from_library(terrain_graph_summary_json(self->graph, error)));
}

static bool read_graph(build *self, const buffer *text, json_t **problem)
{
    const char *seed_text = query_value(self->query, "seed");
    int64_t number = 0;
    if (seed_text && !text_to_integer(seed_text, 0, UINT32_MAX, &number)) {
        return problem_set(problem, 400, "seed=%s: expected 0 to %" PRIu32, seed_text, UINT32_MAX);
    }
    uint32_t seed = (uint32_t)number;
    uint64_t memory = (uint64_t)text->size * PARSED_GROWTH;
    if (!budget_take_memory(&self->engine->request_memory, memory, problem)) {
        return false;
    }
    self->held_memory = memory;
    terrain_error *error = NULL;
    while (sem_wait(&self->engine->readers) != 0) {
    }
    bool parsed = parse(self, text, seed_text ? &seed : NULL, &error);
    sem_post(&self->engine->readers);
    return parsed || problem_from_library(problem, error);
}

// The fingerprint covers operator revisions and files; the text covers what `select` can name.
static digest make_key(const build *self, const buffer *text)
{
    const char *device = self->engine->settings->device;
    json_auto_t *parts =
        json_pack("[s s o O O]", terrain_version(), digest_of(text->bytes, text->size).hex,
                  json_text(device ? device : ""), self->summary, self->query);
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
    self->warnings = json_array();
    if (!read_export(self, problem) || !read_graph(self, text, problem)) {
        build_free(self);
        return NULL;
    }
    self->key = make_key(self, text);
    return self;
}

void build_free(build *self)
{
    if (!self) {
        return;
    }
    if (self->graph) {
        terrain_graph_free(self->graph);
    }
    budget_return(&self->engine->request_memory, self->held_memory);
    json_decref(self->query);
    json_decref(self->summary);
    json_decref(self->warnings);
    json_decref(self->plan);
    free(self);
}

const char *build_output(const build *self)
{
    if (self->export.select) {
        return self->export.select;
    }
    const json_t *outputs = json_object_get(self->summary, "outputs");
    for (size_t i = 0; i < json_array_size(outputs); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(outputs, i), "name"));
        if (strcmp(name, "height") == 0) {
            return name;
        }
    }
    return NULL;
}

bool build_plan(build *self, const char *select, json_t **problem)
{
    terrain_error *error = NULL;
    self->plan = json_from_library(terrain_plan_json(self->graph, &self->request, select, &error));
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
