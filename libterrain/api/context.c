#include "eval/context.h"

#include "api/options.h"

#include <stdlib.h>

static uint64_t cache_bytes(const terrain_context_options *options, device_manager *devices)
{
    uint64_t memory = device_traits_of(device_manager_device(devices, 0, NULL))->memory;
    if (options->cache_memory) {
        return (uint64_t)greater(lesser(options->cache_memory, (int64_t)memory), 0);
    }
    return (uint64_t)lesser((int64_t)memory / 4, 1 << 30);
}

terrain_context *terrain_context_create(const terrain_context_options *options,
                                        terrain_error **error)
{
    terrain_context_options ours;
    device_manager *devices =
        OPTIONS_READ(&ours, options, error) ? device_manager_create(&ours, error) : NULL;
    if (!devices) {
        return NULL;
    }
    terrain_context *context = malloc(sizeof *context);
    cache *results = context ? cache_create(cache_bytes(&ours, devices)) : NULL;
    if (!results) {
        free(context);
        device_manager_free(devices);
        fail_no_memory(error);
        return NULL;
    }
    *context = (terrain_context){devices, results};
    return context;
}

void terrain_context_free(terrain_context *context)
{
    if (context) {
        cache_free(context->cache);
        device_manager_free(context->devices);
        free(context);
    }
}

bool terrain_context_warm(terrain_context *context, const terrain_observer *observer,
                          terrain_error **error)
{
    if (!context) {
        return fail(error, TERRAIN_BAD_INPUT, "the context is NULL");
    }
    return device_warm(device_manager_device(context->devices, 0, observer), observer, error);
}
