// Programs, built on first use from a cached binary or from source.
#include "base/observer.h"
#include "base/text.h"
#include "device/state.h"
#include "device/store.h"

#include <stdlib.h>
#include <string.h>

static const char BINARIES[] = "programs";

// A compiler that knows the work-group's shape leaves registers for all of it.
static const char PREAMBLE[] =
    "#undef kernel\n"
    "#define kernel __kernel __attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, 1)))\n"
    "#line 1\n";

typedef struct {
    char text[160];
} build_options;

static build_options options_for(const device *self)
{
    build_options options;
    snprintf(options.text, sizeof options.text,
             "-cl-std=CL1.2 -w -DLANES=%d -DGROUP_X=%d -DGROUP_Y=%d%s", self->traits.lanes,
             self->traits.group_x, self->traits.group_y,
             self->info.rounds_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    return options;
}

static hash binary_key(const device *self, const kernel_source *source)
{
    hash key = hash_add_text(self->info.model, options_for(self).text);
    return hash_add_text(hash_add_text(key, PREAMBLE), source->text);
}

static cl_program load_binary(device *self, const kernel_source *source)
{
    size_t size;
    unsigned char *binary =
        store_read(self->setup.cache_folder, BINARIES, binary_key(self, source), &size);
    if (!binary) {
        return NULL;
    }
    cl_program program = clCreateProgramWithBinary(self->context, 1, &self->info.id, &size,
                                                   (const unsigned char **)&binary, NULL, NULL);
    free(binary);
    if (program && clBuildProgram(program, 1, &self->info.id, options_for(self).text, NULL, NULL)) {
        clReleaseProgram(program);
        return NULL;
    }
    return program;
}

static void save_binary(device *self, const kernel_source *source, cl_program program)
{
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = size ? malloc(size) : NULL;
    if (binary && !clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL)) {
        store_write(self->setup.cache_folder, BINARIES, binary_key(self, source), binary, size);
    }
    free(binary);
}

static void add_build_log(device *self, cl_program program, terrain_error **error)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, self->info.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log) {
        clGetProgramBuildInfo(program, self->info.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        fail(error, TERRAIN_DEVICE_FAILED, "%.4000s", log);
    }
    free(log);
}

static cl_program compile(device *self, const kernel_source *source, terrain_error **error)
{
    const char *parts[] = {PREAMBLE, source->text};
    cl_int code;
    cl_program program = clCreateProgramWithSource(self->context, 2, parts, NULL, &code);
    if (program) {
        code = clBuildProgram(program, 1, &self->info.id, options_for(self).text, NULL, NULL);
    }
    char action[128];
    snprintf(action, sizeof action, "building %s", source->name);
    if (opencl_check(code, action, error)) {
        save_binary(self, source, program);
        return program;
    }
    if (program) {
        add_build_log(self, program, error);
        clReleaseProgram(program);
    }
    return NULL;
}

static bool build(device *self, device_program *program, const terrain_observer *observer,
                  terrain_error **error)
{
    if (!program->built && !program->failure) {
        program->built = load_binary(self, program->source);
    }
    if (!program->built && !program->failure) {
        if (!observer_progress(observer, "compiling kernels", 0, error)) {
            return false;
        }
        terrain_error *failure = NULL;
        program->built = compile(self, program->source, &failure);
        program->failure = failure ? strdup(terrain_error_message(failure)) : NULL;
        terrain_error_free(failure);
    }
    return program->built || fail(error, TERRAIN_DEVICE_FAILED, "%s",
                                  program->failure ? program->failure : "out of memory");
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
    if (!LIST_PUSH(&program->kernels, (named_kernel){name, kernel})) {
        clReleaseKernel(kernel);
        fail_no_memory(error);
        return NULL;
    }
    return kernel;
}

cl_kernel programs_kernel(device *self, const device_launch *launch, terrain_error **error)
{
    for (size_t i = 0; i < self->program_count; i++) {
        device_program *program = &self->programs[i];
        if (strcmp(program->source->name, launch->program) == 0) {
            pthread_mutex_lock(&program->lock);
            cl_kernel kernel = build(self, program, launch->observer, error)
                                   ? find_kernel(program, launch->kernel, error)
                                   : NULL;
            pthread_mutex_unlock(&program->lock);
            return kernel;
        }
    }
    fail(error, TERRAIN_DEVICE_FAILED, "there is no program %s", launch->program);
    return NULL;
}

bool device_warm(device *self, const terrain_observer *observer, terrain_error **error)
{
    bool ok = true;
    for (size_t i = 0; i < self->program_count; i++) {
        double fraction = (double)i / (double)self->program_count;
        if (!observer_progress(observer, "compiling kernels", fraction, error)) {
            return false;
        }
        pthread_mutex_lock(&self->programs[i].lock);
        ok = build(self, &self->programs[i], NULL, error) && ok;
        pthread_mutex_unlock(&self->programs[i].lock);
    }
    return ok;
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
    self->program_count = count;
    for (size_t i = 0; i < count; i++) {
        self->programs[i] =
            (device_program){.source = &kernel_sources[i], .lock = PTHREAD_MUTEX_INITIALIZER};
    }
    return true;
}

void programs_free(device *self)
{
    for (size_t i = 0; i < self->program_count; i++) {
        device_program *program = &self->programs[i];
        for (size_t k = 0; k < program->kernels.count; k++) {
            clReleaseKernel(program->kernels.items[k].kernel);
        }
        if (program->built) {
            clReleaseProgram(program->built);
        }
        free(program->kernels.items);
        free(program->failure);
    }
    free(self->programs);
}
