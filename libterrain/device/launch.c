// Launches, paced so that the queue is never more than two slices of work ahead of the device.
#include "device/state.h"

#include <stdio.h>

// Even an empty launch takes time.
enum { MOST_LAUNCHES_PER_SLICE = 512 };

static size_t round_up(size_t count, size_t multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

static cl_int set_arguments(cl_kernel kernel, const device_launch *launch, size_t *index)
{
    for (*index = 0; *index < launch->argument_count; ++*index) {
        const device_argument *argument = &launch->arguments[*index];
        cl_mem memory = !argument->size && argument->buffer ? argument->buffer->memory : NULL;
        cl_int code = argument->size
                          ? clSetKernelArg(kernel, (cl_uint)*index, argument->size, argument->value)
                          : clSetKernelArg(kernel, (cl_uint)*index, sizeof(cl_mem), &memory);
        if (code != CL_SUCCESS) {
            return code;
        }
    }
    return CL_SUCCESS;
}

// If this launch ends a slice, `*behind` becomes the end of the slice before.
static cl_int submit(device *self, cl_kernel kernel, const device_launch *launch, cl_event *behind)
{
    launch_pacer *pacer = &self->pacer;
    size_t group[2] = {(size_t)self->traits.group_x, (size_t)self->traits.group_y};
    size_t items[2] = {round_up(launch->items_x, group[0]), round_up(launch->items_y, group[1])};
    pacer->work += launch->work + self->traits.launch_work / MOST_LAUNCHES_PER_SLICE;
    bool ends_slice = pacer->work >= self->traits.launch_work;
    cl_event end = NULL;
    cl_int code = clEnqueueNDRangeKernel(self->queue, kernel, 2, NULL, items, group, 0, NULL,
                                         ends_slice ? &end : NULL);
    if (code != CL_SUCCESS || !ends_slice) {
        return code;
    }
    *behind = pacer->slice_end;
    pacer->slice_end = end;
    pacer->work = 0;
    return clFlush(self->queue);
}

static bool fail_launch(device *self, const device_launch *launch, size_t argument, cl_int code,
                        terrain_error **error)
{
    buffer_pool_empty(&self->pool);
    char action[256];
    if (argument < launch->argument_count) {
        snprintf(action, sizeof action, "setting argument %zu of kernel %s in %s", argument,
                 launch->kernel, launch->program);
    } else {
        snprintf(action, sizeof action, "launching kernel %s in %s", launch->kernel,
                 launch->program);
    }
    return opencl_check(code, action, error);
}

bool device_enqueue(device *self, const device_launch *launch, terrain_error **error)
{
    if (!launch->items_x || !launch->items_y) {
        return true;
    }
    cl_kernel kernel = programs_kernel(self, launch, error);
    if (!kernel) {
        return false;
    }
    size_t argument;
    cl_event behind = NULL;
    pthread_mutex_lock(&self->pacer.lock);
    cl_int code = set_arguments(kernel, launch, &argument);
    if (code == CL_SUCCESS) {
        code = submit(self, kernel, launch, &behind);
    }
    pthread_mutex_unlock(&self->pacer.lock);
    if (behind) {
        code = code == CL_SUCCESS ? clWaitForEvents(1, &behind) : code;
        clReleaseEvent(behind);
    }
    return code == CL_SUCCESS || fail_launch(self, launch, argument, code, error);
}

bool device_finish(device *self, terrain_error **error)
{
    cl_event done = NULL;
    cl_int code = clEnqueueMarkerWithWaitList(self->queue, 0, NULL, &done);
    return opencl_check(opencl_await(code, &done), "waiting for the device", error);
}
