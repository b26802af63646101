#include "device/compiler.h"

#include <stdio.h>
#include <stdlib.h>

// A compiler that knows the work-group's shape leaves registers for all of it.
static const char PREAMBLE[] =
    "#undef kernel\n"
    "#define kernel __kernel __attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, 1)))\n"
    "#line 1\n";

typedef struct {
    char text[192];
} build_options;

static build_options options_for(const device *self)
{
    build_options options;
    snprintf(options.text, sizeof options.text,
             "-cl-std=CL1.2 -cl-kernel-arg-info -w -DLANES=%d -DGROUP_X=%d -DGROUP_Y=%d%s",
             self->traits.lanes, self->traits.group_x, self->traits.group_y,
             self->info.rounds_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    return options;
}

hash compiler_key(const device *self, const kernel_source *source)
{
    hash key = hash_add_text(self->info.model, options_for(self).text);
    key = *self->prelude ? hash_add_text(key, self->prelude) : key;
    return hash_add_text(hash_add_text(key, PREAMBLE), source->text);
}

static void add_build_log(device *self, cl_program program, terrain_error **error)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, self->info.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log &&
        !clGetProgramBuildInfo(program, self->info.id, CL_PROGRAM_BUILD_LOG, size, log, NULL)) {
        fail(error, TERRAIN_DEVICE_FAILED, "the build log says: %s", driver_text(log, 4000));
    }
    free(log);
}

cl_program compiler_build(device *self, const kernel_source *source, terrain_error **error)
{
    const char *parts[] = {self->prelude, PREAMBLE, source->text};
    cl_int code;
    cl_program program =
        clCreateProgramWithSource(self->context, COUNT_OF(parts), parts, NULL, &code);
    if (program) {
        code = clBuildProgram(program, 1, &self->info.id, options_for(self).text, NULL, NULL);
    }
    char action[128];
    snprintf(action, sizeof action, "building %s", source->name);
    if (opencl_check(code, action, error)) {
        return program;
    }
    if (program) {
        add_build_log(self, program, error);
        clReleaseProgram(program);
    }
    return NULL;
}

cl_program compiler_load(device *self, byte_string binary)
{
    const unsigned char *bytes = binary.bytes;
    cl_program program = clCreateProgramWithBinary(self->context, 1, &self->info.id, &binary.size,
                                                   &bytes, NULL, NULL);
    if (program && clBuildProgram(program, 1, &self->info.id, options_for(self).text, NULL, NULL)) {
        clReleaseProgram(program);
        return NULL;
    }
    return program;
}

byte_string compiler_binary(cl_program program)
{
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    void *bytes = size ? malloc(size) : NULL;
    if (bytes && !clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL)) {
        return (byte_string){bytes, size};
    }
    free(bytes);
    return (byte_string){0};
}
