// What the drivers in this process say they have.
#pragma once

#include "base/hash.h"
#include "base/memory.h"
#include "device/opencl.h"

enum { DEVICE_TEXT = 256 };

typedef struct {
    cl_platform_id platform_id;
    cl_device_id id;
    char name[DEVICE_TEXT], platform[DEVICE_TEXT], driver[DEVICE_TEXT];
    // Changes with the device, its driver and the host's CPU. Identical cards share it.
    hash model;
    // How many devices of the same model are listed before this one.
    int twin;
    bool is_gpu, is_cpu, shares_host_memory, rounds_division;
    int units, native_lanes;
    size_t largest_group, largest_side[2];
    uint64_t memory, largest_buffer, local_memory;
} device_info;

typedef LIST_OF(device_info) device_list;

// Appends every device of every platform. `notes` gains the reason for each that has none.
void discover_devices(device_list *devices, terrain_error **notes);
