// Buffers made of a caller's memory. They belong to neither the pool nor the budget.
#include "device/state.h"

#include <assert.h>
#include <stdlib.h>

device_buffer *device_buffer_borrow(device *self, void *memory, size_t bytes)
{
    if (!self->info.is_cpu || bytes > self->traits.largest_buffer) {
        return NULL;
    }
    device_buffer *buffer = malloc(sizeof *buffer);
    cl_mem wrapped = buffer ? clCreateBuffer(self->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                             bytes, memory, NULL)
                            : NULL;
    if (!wrapped) {
        free(buffer);
        return NULL;
    }
    *buffer = (device_buffer){self, wrapped, bytes, bytes, 1};
    return buffer;
}

// A driver may have worked on a copy, which mapping brings back.
bool device_buffer_give_back(device_buffer *borrowed, terrain_error **error)
{
    assert(borrowed->references == 1);
    cl_command_queue queue = borrowed->owner->queue;
    cl_int code;
    cl_event done = NULL;
    void *mapped = clEnqueueMapBuffer(queue, borrowed->memory, CL_FALSE, CL_MAP_READ, 0,
                                      borrowed->bytes, 0, NULL, &done, &code);
    code = opencl_await(code, &done);
    if (code == CL_SUCCESS) {
        code = opencl_await(
            clEnqueueUnmapMemObject(queue, borrowed->memory, mapped, 0, NULL, &done), &done);
    }
    if (code != CL_SUCCESS) {
        clFinish(queue);
    }
    clReleaseMemObject(borrowed->memory);
    free(borrowed);
    return opencl_check(code, "reading from the device", error);
}
