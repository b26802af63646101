// Programs, built on first use from a cached binary or from source.
#include "base/clock.h"
#include "base/observer.h"
#include "device/compiler.h"
#include "device/probe.h"
#include "device/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char COMPILING[] = "compiling kernels";

enum { PATIENCE_MILLISECONDS = 50 };

// An empty binary records that the source is safe to compile, on a driver that gives no binaries.
static cl_program load(device *self, const kernel_source *source, byte_string binary)
{
    return binary.size ? compiler_load(self, binary) : compiler_build(self, source, NULL);
}

static cl_program load_cached(device *self, const kernel_source *source)
{
    byte_string binary;
    binary.bytes =
        store_read(self->setup.cache, STORE_PROGRAMS, compiler_key(self, source), &binary.size);
    cl_program program = binary.bytes ? load(self, source, binary) : NULL;
    free(binary.bytes);
    return program;
}

static cl_program compile(device *self, const kernel_source *source,
                          const terrain_observer *observer, terrain_error **error)
{
    byte_string binary = {0};
    cl_program program = NULL;
    if (!self->setup.prober) {
        program = compiler_build(self, source, error);
        binary = program && self->setup.cache.folder ? compiler_binary(program) : binary;
    } else if (probe_program(self, source, observer, &binary, error)) {
        program = binary.size ? compiler_load(self, binary) : NULL;
        if (!program) {
            binary.size = 0;
            program = compiler_build(self, source, error);
        }
    }
    if (program) {
        store_write(self->setup.cache, STORE_PROGRAMS, compiler_key(self, source),
                    binary.size ? binary.bytes : "", binary.size);
    }
    free(binary.bytes);
    return program;
}

static bool settle_from_cache(device *self, device_program *program)
{
    if (program->failure && !failure_is_recent(program->failure_time)) {
        free(program->failure);
        program->failure = NULL;
    }
    if (!program->built && !program->failure) {
        program->built = load_cached(self, program->source);
    }
    return program->built || program->failure;
}

static bool build(device *self, device_program *program, const terrain_observer *observer,
                  terrain_error **error)
{
    if (settle_from_cache(self, program)) {
        return program->built || fail(error, TERRAIN_DEVICE_FAILED, "%s", program->failure);
    }
    terrain_error *failure = NULL;
    if (observer_progress(observer, COMPILING, 0, &failure)) {
        program->built = compile(self, program->source, observer, &failure);
    }
    if (terrain_error_status(failure) == TERRAIN_DEVICE_FAILED) {
        program->failure = strdup(terrain_error_message(failure));
        program->failure_time = time(NULL);
    }
    return program->built || fail_with(error, failure, (error_place){0});
}

// Another thread may be compiling the program, and waiting for it must not delay cancellation.
static bool lock_program(device_program *program, const terrain_observer *observer,
                         terrain_error **error)
{
    while (pthread_mutex_trylock(&program->lock) != 0) {
        struct timespec soon = clock_deadline(PATIENCE_MILLISECONDS);
        if (pthread_mutex_timedlock(&program->lock, &soon) == 0) {
            break;
        }
        if (!observer_progress(observer, COMPILING, 0, error)) {
            return false;
        }
    }
    return true;
}

static cl_kernel find_kernel(device_program *program, const char *name, terrain_error **error)
{
    for (size_t i = 0; i < program->kernels.count; i++) {
        if (strcmp(program->kernels.items[i].name, name) == 0) {
            return program->kernels.items[i].kernel;
        }
    }
    cl_int code;
    cl_kernel kernel = clCreateKernel(program->built, name, &code);
    char action[256];
    snprintf(action, sizeof action, "finding kernel %s in %s", name, program->source->name);
    if (!opencl_check(code, action, error)) {
        return NULL;
    }
    char *kept_name = strdup(name);
    if (!kept_name || !LIST_PUSH(&program->kernels, (named_kernel){kept_name, kernel})) {
        free(kept_name);
        clReleaseKernel(kernel);
        fail_no_memory(error);
        return NULL;
    }
    return kernel;
}

device_program *program_named(device *self, const char *name)
{
    for (size_t i = 0; i < self->program_count; i++) {
        if (strcmp(self->programs[i].source->name, name) == 0) {
            return &self->programs[i];
        }
    }
    return NULL;
}

bool program_is_settled(device *self, device_program *program)
{
    if (pthread_mutex_trylock(&program->lock) != 0) {
        return true;
    }
    bool settled = settle_from_cache(self, program);
    pthread_mutex_unlock(&program->lock);
    return settled;
}

bool program_build(device *self, device_program *program, const terrain_observer *observer,
                   terrain_error **error)
{
    if (!lock_program(program, observer, error)) {
        return false;
    }
    bool ok = build(self, program, observer, error);
    pthread_mutex_unlock(&program->lock);
    return ok;
}

cl_kernel programs_kernel(device *self, const device_launch *launch, terrain_error **error)
{
    device_program *program = program_named(self, launch->program);
    if (!program) {
        fail(error, TERRAIN_DEVICE_FAILED, "there is no program %s", launch->program);
        return NULL;
    }
    if (!lock_program(program, launch->observer, error)) {
        return NULL;
    }
    cl_kernel kernel = build(self, program, launch->observer, error)
                           ? find_kernel(program, launch->kernel, error)
                           : NULL;
    pthread_mutex_unlock(&program->lock);
    return kernel;
}

bool programs_create(device *self)
{
    size_t count = 0;
    while (kernel_sources[count].name) {
        count++;
    }
    self->programs = calloc(count + 1, sizeof *self->programs);
    if (!self->programs) {
        return false;
    }
    self->prelude = "";
    for (const kernel_source *source = kernel_sources; source->name; source++) {
        if (strcmp(source->name, "device/integer_fma") != 0) {
            self->programs[self->program_count++] =
                (device_program){.source = source, .lock = PTHREAD_MUTEX_INITIALIZER};
        } else if (self->info.needs_integer_fma && self->traits.lanes == 1) {
            self->prelude = source->text;
        }
    }
    return true;
}

void programs_free(device *self)
{
    for (size_t i = 0; i < self->program_count; i++) {
        device_program *program = &self->programs[i];
        for (size_t k = 0; k < program->kernels.count; k++) {
            clReleaseKernel(program->kernels.items[k].kernel);
            free(program->kernels.items[k].name);
        }
        if (program->built) {
            clReleaseProgram(program->built);
        }
        free(program->kernels.items);
        free(program->failure);
    }
    free(self->programs);
}
