/* Devices and contexts. Include <terrain/terrain.h> rather than this file. */
#ifndef TERRAIN_CONTEXT_H
#define TERRAIN_CONTEXT_H

#include <terrain/base.h>

/* The chosen devices, their compiled programs and the cache of results. Any number of threads may
 * use one context at once. */
typedef struct terrain_context terrain_context;

typedef struct terrain_context_options {
    size_t size;
    /* "cpu", "gpu", an index or part of a name. Default: TERRAIN_DEVICE, else the fastest device
     * that gives exact results. */
    const char *device;
    /* Never use a device whose results differ in their last bits. */
    bool exact_only;
    /* Test and measure the devices again instead of trusting cached verdicts. */
    bool rate_again;
    /* Bytes that evaluation may hold. Default: 75% of the device or cgroup. */
    uint64_t memory;
    /* The part of `memory` that keeps results for later calls. Default: a quarter, at most 1 GiB.
     * Negative keeps nothing. */
    int64_t cache_memory;
    /* For verdicts and compiled programs. Default: TERRAIN_CACHE_DIR, else under XDG_CACHE_HOME. */
    const char *cache_folder;
    /* Follows the choice of a device. */
    terrain_observer observer;
    /* Bytes that `cache_folder` may hold; the least recently used entries go. Default: 20 GiB. */
    uint64_t cache_disk;
} terrain_context_options;

TERRAIN_API terrain_context *terrain_context_create(const terrain_context_options *options,
                                                    terrain_error **error);

/* No call may be using the context. */
TERRAIN_API void terrain_context_free(terrain_context *context);

/* Compiles every kernel now, so that no later call has to. */
TERRAIN_API bool terrain_context_warm(terrain_context *context, const terrain_observer *observer,
                                      terrain_error **error);

/* Every device as JSON: its rating, whether these options choose it, and why any is unusable. */
TERRAIN_API char *terrain_devices_json(const terrain_context_options *options,
                                       terrain_error **error);

/* The state of this machine's OpenCL as JSON: each problem with its cause and cure. */
TERRAIN_API char *terrain_diagnosis_json(const terrain_context_options *options,
                                         terrain_error **error);

#endif
