// One opened OpenCL device: buffers, and launches on one in-order queue. Any thread may call any
// function. A failure is TERRAIN_NO_MEMORY if smaller work might succeed, else
// TERRAIN_DEVICE_FAILED.
#pragma once

#include "base/error.h"

typedef struct device device;

// A counted reference to memory on a device. Released buffers go back to a pool, and since the
// queue is in order, one may be released as soon as its last reader is enqueued.
typedef struct device_buffer device_buffer;

typedef struct {
    const char *name;
    bool is_gpu;
    bool is_exact;
    // Samples that one work-item handles in a vector: LANES in the kernels.
    int lanes;
    // The shape of every work-group: GROUP_X and GROUP_Y in the kernels.
    int group_x, group_y;
    // What all live and pooled buffers may hold together, and what one may.
    uint64_t memory, largest_buffer;
    uint64_t local_memory;
    // The `work` that takes this device about 20 ms: the most that one launch should hold.
    double launch_work;
} device_traits;

const device_traits *device_traits_of(const device *self);

// The contents are undefined.
device_buffer *device_buffer_create(device *self, size_t bytes, terrain_error **error);
// Both accept NULL.
device_buffer *device_buffer_retain(device_buffer *buffer);
void device_buffer_release(device_buffer *buffer);
size_t device_buffer_bytes(const device_buffer *buffer);

// On a CPU, a buffer that is the host's own memory, so that kernels write there without a copy.
// Otherwise NULL. The host must leave the memory alone until it is given back, which waits for the
// device and needs every other reference to be gone.
device_buffer *device_buffer_borrow(device *self, void *memory, size_t bytes);
bool device_buffer_give_back(device_buffer *borrowed, terrain_error **error);

// Rows of bytes inside a buffer.
typedef struct {
    device_buffer *buffer;
    size_t offset, pitch;
    size_t row_bytes, rows;
} device_region;

// These two return when the host's memory is free to use again.
bool device_write(device_region to, const void *from, size_t from_pitch, terrain_error **error);
bool device_read(device_region from, void *to, size_t to_pitch, terrain_error **error);

// A kernel's argument: the `size` bytes at `value`, or if `size` is 0 a buffer, which may be NULL.
typedef struct {
    const void *value;
    size_t size;
    device_buffer *buffer;
} device_argument;

typedef struct {
    // The file under kernels/ without ".cl", and the kernel in it. The program is built on first
    // use.
    const char *program, *kernel;
    // Work-items, which are rounded up to whole work-groups.
    size_t items_x, items_y;
    const device_argument *arguments;
    size_t argument_count;
    // In passes of a simple kernel over one sample. Launching waits while earlier work is some
    // tens of milliseconds behind, which keeps cancellation quick and lets other threads in.
    double work;
    // Told when a program has to be compiled.
    const terrain_observer *observer;
} device_launch;

bool device_enqueue(device *self, const device_launch *launch, terrain_error **error);

// Waits for all that has been enqueued.
bool device_finish(device *self, terrain_error **error);

// Builds every embedded program.
bool device_warm(device *self, const terrain_observer *observer, terrain_error **error);

// A hint that these programs will be launched, so that any that need compiling can share the
// cores. It is cheap when none does. A program's failure waits for its launch.
bool device_prepare(device *self, const char *const *programs, size_t count,
                    const terrain_observer *observer, terrain_error **error);
