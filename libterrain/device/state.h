// The inside of a device, shared by the files of this folder.
#pragma once

#include "device/device.h"
#include "device/discovery.h"
#include "device/sources.h"
#include "device/store.h"
#include "device/subprocess.h"

#include <pthread.h>
#include <stdatomic.h>

struct device_buffer {
    device *owner;
    cl_mem memory;
    size_t bytes, capacity;
    atomic_int references;
};

enum { MOST_IDLE_BUFFERS = 512 };

typedef struct {
    pthread_mutex_t lock;
    // Oldest first.
    device_buffer *idle[MOST_IDLE_BUFFERS];
    size_t idle_count;
    uint64_t live_bytes, idle_bytes, peak_bytes;
    atomic_uint allocations;
} buffer_pool;

// Page-locked host memory, which a discrete GPU fills several times faster than any other.
typedef struct {
    pthread_mutex_t lock;
    cl_mem memory;
    char *bytes;
} staging_area;

typedef struct {
    char *name;
    cl_kernel kernel;
} named_kernel;

typedef struct {
    const kernel_source *source;
    pthread_mutex_t lock;
    cl_program built;
    // Why it will not build, and when that was found.
    char *failure;
    int64_t failure_time;
    LIST_OF(named_kernel) kernels;
} device_program;

typedef struct {
    // Also guards every kernel's arguments.
    pthread_mutex_t lock;
    // The end of the last full slice of work, and the work enqueued since.
    cl_event slice_end;
    double work;
} launch_pacer;

typedef struct {
    // Each may be zero, for its default.
    uint64_t memory;
    double work_per_second;
    int lanes;
    bool is_exact;
    // Both outlive the device. With no prober, programs are built in this process.
    store cache;
    const prober *prober;
} device_setup;

static inline bool is_lane_count(long lanes)
{
    return lanes == 1 || lanes == 2 || lanes == 4 || lanes == 8 || lanes == 16;
}

struct device {
    device_info info;
    device_setup setup;
    device_traits traits;
    cl_context context;
    cl_command_queue queue;
    buffer_pool pool;
    staging_area staging;
    launch_pacer pacer;
    device_program *programs;
    size_t program_count;
    // Source that goes before every program's; usually empty.
    const char *prelude;
};

device *device_open(const device_info *info, device_setup setup, terrain_error **error);
void device_close(device *self);

void buffer_pool_empty(buffer_pool *pool);
void staging_free(device *self);

bool programs_create(device *self);
void programs_free(device *self);
device_program *program_named(device *self, const char *name);
// False if it has yet to be compiled, and no other thread is at it.
bool program_is_settled(device *self, device_program *program);
bool program_build(device *self, device_program *program, const terrain_observer *observer,
                   terrain_error **error);
// Builds the launch's program if need be. The kernel belongs to the device.
cl_kernel programs_kernel(device *self, const device_launch *launch, terrain_error **error);
