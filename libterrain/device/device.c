#include "device/guest.h"
#include "device/host.h"
#include "device/state.h"

#include <stdlib.h>

static const double LAUNCH_SECONDS = 0.02;
// Until a device is rated: samples that one of its compute units handles in a second.
static const double UNIT_WORK_PER_SECOND = 1e9;

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static int choose_lanes(const device_info *info, int wanted)
{
    if (wanted) {
        return wanted;
    }
    return info->is_cpu && is_lane_count(info->native_lanes) ? info->native_lanes : 1;
}

static void choose_group(const device_info *info, device_traits *traits)
{
    size_t x = info->is_cpu ? 16 : 32;
    size_t y = info->is_cpu ? 4 : 8;
    while (y > 1 && (x * y > info->largest_group || y > info->largest_side[1])) {
        y /= 2;
    }
    while (x > 1 && (x > info->largest_group || x > info->largest_side[0])) {
        x /= 2;
    }
    traits->group_x = (int)x;
    traits->group_y = (int)y;
}

static uint64_t choose_memory(const device_info *info, uint64_t wanted)
{
    if (wanted) {
        return least(wanted, info->is_cpu ? info->memory : info->memory / 4 * 3);
    }
    return (info->shares_host_memory ? least(info->memory, host_memory()) : info->memory) / 4 * 3;
}

static void choose_traits(device *self)
{
    const device_info *info = &self->info;
    double speed = self->setup.work_per_second;
    uint64_t memory = choose_memory(info, self->setup.memory);
    self->traits = (device_traits){
        .name = info->name,
        .is_gpu = info->is_gpu,
        .is_exact = self->setup.is_exact,
        .lanes = choose_lanes(info, self->setup.lanes),
        .memory = memory,
        // Kernels index floats with an int.
        .largest_buffer = least(least(info->largest_buffer, memory), INT32_MAX * sizeof(float)),
        .local_memory = info->local_memory,
        .launch_work = LAUNCH_SECONDS * (speed > 0 ? speed : UNIT_WORK_PER_SECOND * info->units),
    };
    choose_group(info, &self->traits);
}

static bool connect_driver(device *self, terrain_error **error)
{
    guest_visit visit;
    guest_enter(&visit);
    cl_int code;
    self->context = discovered_context(&self->info, &code);
    bool ok = opencl_check(code, "creating a context", error);
    if (ok) {
        self->queue = clCreateCommandQueue(self->context, self->info.id, 0, &code);
        ok = opencl_check(code, "creating a queue", error);
    }
    guest_leave(&visit);
    return ok;
}

device *device_open(const device_info *info, device_setup setup, terrain_error **error)
{
    device *self = malloc(sizeof *self);
    if (!self) {
        fail_no_memory(error);
        return NULL;
    }
    *self = (device){
        .info = *info,
        .setup = setup,
        .pool.lock = PTHREAD_MUTEX_INITIALIZER,
        .staging.lock = PTHREAD_MUTEX_INITIALIZER,
        .pacer.lock = PTHREAD_MUTEX_INITIALIZER,
    };
    choose_traits(self);
    if ((programs_create(self) || fail_no_memory(error)) && connect_driver(self, error)) {
        return self;
    }
    device_close(self);
    return NULL;
}

void device_close(device *self)
{
    if (!self) {
        return;
    }
    if (self->queue) {
        staging_free(self);
        // PoCL 3.1 can crash at exit with a launch outstanding.
        clFinish(self->queue);
        clReleaseCommandQueue(self->queue);
    }
    if (self->pacer.slice_end) {
        clReleaseEvent(self->pacer.slice_end);
    }
    buffer_pool_empty(&self->pool);
    programs_free(self);
    if (self->context) {
        clReleaseContext(self->context);
    }
    free(self);
}

const device_traits *device_traits_of(const device *self)
{
    return &self->traits;
}
