// Finds and rates the devices, and opens them in order of preference. Safe from any thread.
#pragma once

#include "device/device.h"

#include <terrain/context.h>

typedef struct device_manager device_manager;

// Fails unless at least one device that `options` allow can be opened.
device_manager *device_manager_create(const terrain_context_options *options,
                                      terrain_error **error);
// Every buffer must have been released.
void device_manager_free(device_manager *manager);

// The device to try after `rank` others have failed, opened on first use and owned by the manager.
// NULL when none is left.
device *device_manager_device(device_manager *manager, size_t rank,
                              const terrain_observer *observer);
