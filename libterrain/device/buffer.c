// Buffers, and the pool that keeps released ones within the device's budget.
#include "base/pages.h"
#include "device/state.h"

#include <stdlib.h>
#include <string.h>

enum { IDLE_ALLOWANCE = 64 << 20 };

static device_buffer *remove_idle(buffer_pool *pool, size_t index)
{
    device_buffer *buffer = pool->idle[index];
    pool->idle_count--;
    for (size_t i = index; i < pool->idle_count; i++) {
        pool->idle[i] = pool->idle[i + 1];
    }
    pool->idle_bytes -= buffer->capacity;
    return buffer;
}

static void destroy_oldest(buffer_pool *pool)
{
    device_buffer *buffer = remove_idle(pool, 0);
    clReleaseMemObject(buffer->memory);
    free(buffer);
}

void buffer_pool_empty(buffer_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (pool->idle_count) {
        destroy_oldest(pool);
    }
    pthread_mutex_unlock(&pool->lock);
}

// The newest that fits, since it is the likeliest to be in a CPU's cache.
static device_buffer *reuse(buffer_pool *pool, size_t bytes)
{
    for (size_t i = pool->idle_count; i-- > 0;) {
        size_t capacity = pool->idle[i]->capacity;
        if (capacity >= bytes && capacity - bytes <= bytes / 8) {
            pool->live_bytes += capacity;
            return remove_idle(pool, i);
        }
    }
    return NULL;
}

// Idle buffers also stay in proportion to the work, or a server's would fill its whole budget.
static bool reserve(buffer_pool *pool, size_t bytes, uint64_t budget)
{
    if (pool->live_bytes + bytes > budget) {
        return false;
    }
    pool->live_bytes += bytes;
    if (pool->live_bytes > pool->peak_bytes) {
        pool->peak_bytes = pool->live_bytes;
    }
    uint64_t useful = pool->peak_bytes + pool->peak_bytes / 2 + IDLE_ALLOWANCE;
    while (pool->live_bytes + pool->idle_bytes > (useful < budget ? useful : budget)) {
        destroy_oldest(pool);
    }
    return true;
}

static void CL_CALLBACK free_pages(cl_mem memory, void *pages)
{
    (void)memory;
    pages_free(pages);
}

// Buffers start at staggered offsets, or the same sample of each would compete for one set of the
// cache.
static cl_mem allocate_huge_pages(device *self, size_t bytes, cl_int *code)
{
    size_t stagger = (size_t)(1 + self->pool.allocations++ % 15) * (4096 + 256);
    char *pages = pages_allocate(stagger + bytes);
    if (!pages) {
        *code = CL_OUT_OF_HOST_MEMORY;
        return NULL;
    }
    cl_mem memory = clCreateBuffer(self->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes,
                                   pages + stagger, code);
    if (memory) {
        *code = clSetMemObjectDestructorCallback(memory, free_pages, pages);
    }
    if (*code == CL_SUCCESS) {
        return memory;
    }
    if (memory) {
        clReleaseMemObject(memory);
    }
    pages_free(pages);
    return NULL;
}

static cl_mem allocate(device *self, size_t bytes, cl_int *code)
{
    if (self->info.is_cpu && bytes >= HUGE_PAGE) {
        return allocate_huge_pages(self, bytes, code);
    }
    return clCreateBuffer(self->context, CL_MEM_READ_WRITE, bytes, NULL, code);
}

static device_buffer *create_reserved(device *self, size_t capacity, terrain_error **error)
{
    device_buffer *buffer = malloc(sizeof *buffer);
    cl_int code = CL_OUT_OF_HOST_MEMORY;
    cl_mem memory = buffer ? allocate(self, capacity, &code) : NULL;
    if (buffer && !memory) {
        buffer_pool_empty(&self->pool);
        clFinish(self->queue);
        memory = allocate(self, capacity, &code);
    }
    if (memory) {
        *buffer = (device_buffer){.owner = self, .memory = memory, .capacity = capacity};
        return buffer;
    }
    opencl_check(code, "allocating a buffer", error);
    free(buffer);
    pthread_mutex_lock(&self->pool.lock);
    self->pool.live_bytes -= capacity;
    pthread_mutex_unlock(&self->pool.lock);
    return NULL;
}

static double mebibytes(uint64_t bytes)
{
    return (double)bytes / (1 << 20);
}

device_buffer *device_buffer_create(device *self, size_t bytes, terrain_error **error)
{
    const device_traits *traits = &self->traits;
    if (bytes > traits->largest_buffer) {
        fail(error, TERRAIN_NO_MEMORY, "a buffer of %.1f MiB is over the %.1f MiB allowed on %s",
             mebibytes(bytes), mebibytes(traits->largest_buffer), traits->name);
        return NULL;
    }
    size_t capacity = bytes ? bytes : 1;
    pthread_mutex_lock(&self->pool.lock);
    device_buffer *buffer = reuse(&self->pool, capacity);
    bool fits = buffer || reserve(&self->pool, capacity, traits->memory);
    pthread_mutex_unlock(&self->pool.lock);
    if (!fits) {
        fail(error, TERRAIN_NO_MEMORY, "the work needs more than the %.1f MiB allowed on %s",
             mebibytes(traits->memory), traits->name);
        return NULL;
    }
    buffer = buffer ? buffer : create_reserved(self, capacity, error);
    if (buffer) {
        buffer->bytes = bytes;
        buffer->references = 1;
    }
    return buffer;
}

device_buffer *device_buffer_retain(device_buffer *buffer)
{
    if (buffer) {
        buffer->references++;
    }
    return buffer;
}

void device_buffer_release(device_buffer *buffer)
{
    if (!buffer || --buffer->references > 0) {
        return;
    }
    buffer_pool *pool = &buffer->owner->pool;
    pthread_mutex_lock(&pool->lock);
    if (pool->idle_count == MOST_IDLE_BUFFERS) {
        destroy_oldest(pool);
    }
    pool->idle[pool->idle_count++] = buffer;
    pool->idle_bytes += buffer->capacity;
    pool->live_bytes -= buffer->capacity;
    pthread_mutex_unlock(&pool->lock);
}

size_t device_buffer_bytes(const device_buffer *buffer)
{
    return buffer->bytes;
}
