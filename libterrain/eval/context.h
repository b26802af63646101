#pragma once

#include "device/manager.h"
#include "eval/cache.h"

struct terrain_context {
    device_manager *devices;
    cache *cache;
};
