#include "device/compiler.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_KERNELS = 256, LARGEST_ARGUMENT = 128, SCRATCH_BYTES = 1 << 18 };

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
    const char *parts[] = {PREAMBLE, source->text};
    cl_int code;
    cl_program program = clCreateProgramWithSource(self->context, 2, parts, NULL, &code);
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

static byte_string binary_of(cl_program program)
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

// OpenCL does not tell the size of a value, but refuses every wrong one.
static bool set_zero_argument(cl_kernel kernel, cl_uint index, cl_mem scratch)
{
    static const char zeros[LARGEST_ARGUMENT];
    cl_kernel_arg_address_qualifier space;
    if (clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                           NULL) != CL_SUCCESS) {
        return false;
    }
    if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        return clSetKernelArg(kernel, index, sizeof(cl_mem), &scratch) == CL_SUCCESS;
    }
    for (size_t size = sizeof(cl_int); size <= LARGEST_ARGUMENT; size *= 2) {
        if (clSetKernelArg(kernel, index, size, zeros) == CL_SUCCESS) {
            return true;
        }
    }
    return false;
}

// A kernel whose arguments the driver will not describe goes untried.
static cl_int launch_empty(device *self, cl_kernel kernel, cl_mem scratch)
{
    cl_uint count = 0;
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    for (cl_uint i = 0; i < count; i++) {
        if (!set_zero_argument(kernel, i, scratch)) {
            return CL_SUCCESS;
        }
    }
    size_t group[2] = {(size_t)self->traits.group_x, (size_t)self->traits.group_y};
    cl_int code = clEnqueueNDRangeKernel(self->queue, kernel, 2, NULL, group, group, 0, NULL, NULL);
    return code == CL_SUCCESS ? clFinish(self->queue) : code;
}

static cl_int launch_all(device *self, cl_program program, void (*on_step)(void))
{
    void *zeros = calloc(SCRATCH_BYTES, 1);
    cl_int code = CL_OUT_OF_HOST_MEMORY;
    cl_mem scratch =
        zeros ? clCreateBuffer(self->context, CL_MEM_COPY_HOST_PTR, SCRATCH_BYTES, zeros, &code)
              : NULL;
    free(zeros);
    if (!scratch) {
        return code;
    }
    cl_kernel kernels[MOST_KERNELS];
    cl_uint count = 0;
    code = clCreateKernelsInProgram(program, MOST_KERNELS, kernels, &count);
    count = code == CL_SUCCESS ? count : 0;
    for (cl_uint i = 0; i < count; i++) {
        code = code == CL_SUCCESS ? launch_empty(self, kernels[i], scratch) : code;
        clReleaseKernel(kernels[i]);
        if (on_step) {
            on_step();
        }
    }
    clReleaseMemObject(scratch);
    return code;
}

cl_program compiler_try(device *self, const kernel_source *source, void (*on_step)(void),
                        byte_string *binary, terrain_error **error)
{
    cl_program program = compiler_build(self, source, error);
    if (!program) {
        return NULL;
    }
    if (on_step) {
        on_step();
    }
    char action[128];
    snprintf(action, sizeof action, "the first launch of %s", source->name);
    if (!opencl_check(launch_all(self, program, on_step), action, error)) {
        clReleaseProgram(program);
        return NULL;
    }
    *binary = binary_of(program);
    return program;
}
