#include "device/manager.h"

#include "device/state.h"
#include "device/store.h"

#include <stdlib.h>
#include <string.h>

struct device_manager {
    char *cache_folder;
    LIST_OF(device *) devices;
};

static bool matches(const device_info *info, size_t index, const char *wanted)
{
    if (!wanted || !*wanted) {
        return true;
    }
    if (!strcmp(wanted, "gpu") || !strcmp(wanted, "cpu")) {
        return *wanted == 'g' ? info->is_gpu : info->is_cpu;
    }
    char *end;
    size_t number = strtoul(wanted, &end, 10);
    return *end ? strcasestr(info->name, wanted) != NULL : number == index;
}

device_manager *device_manager_create(const terrain_context_options *options, terrain_error **error)
{
    device_manager *manager = calloc(1, sizeof *manager);
    if (!manager) {
        fail_no_memory(error);
        return NULL;
    }
    manager->cache_folder = store_folder(options->cache_folder);
    const char *wanted = options->device ? options->device : getenv("TERRAIN_DEVICE");
    device_list found = {0};
    terrain_error *notes = NULL;
    discover_devices(&found, &notes);
    for (int gpus = 1; gpus >= 0; gpus--) {
        for (size_t i = 0; i < found.count; i++) {
            const device_info *info = &found.items[i];
            device_setup setup = {.memory = options->memory,
                                  .is_exact = info->rounds_division,
                                  .cache_folder = manager->cache_folder};
            bool allowed = info->is_gpu == gpus && matches(info, i, wanted);
            device *opened = allowed ? device_open(info, setup, &notes) : NULL;
            if (opened && !LIST_PUSH(&manager->devices, opened)) {
                device_close(opened);
            }
        }
    }
    free(found.items);
    if (manager->devices.count) {
        terrain_error_free(notes);
        return manager;
    }
    fail(error, TERRAIN_DEVICE_FAILED, "no OpenCL device can be used");
    if (notes) {
        fail_with(error, notes, (error_place){0});
    }
    device_manager_free(manager);
    return NULL;
}

void device_manager_free(device_manager *manager)
{
    if (!manager) {
        return;
    }
    for (size_t i = 0; i < manager->devices.count; i++) {
        device_close(manager->devices.items[i]);
    }
    free(manager->devices.items);
    free(manager->cache_folder);
    free(manager);
}

device *device_manager_device(device_manager *manager, size_t rank,
                              const terrain_observer *observer)
{
    (void)observer;
    return rank < manager->devices.count ? manager->devices.items[rank] : NULL;
}
