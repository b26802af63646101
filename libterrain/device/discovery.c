#include "device/discovery.h"

#include "device/guest.h"
#include "device/host.h"

#include <stdio.h>
#include <string.h>

enum { MOST_PLATFORMS = 32, MOST_DEVICES = 64 };

// A property that the driver will not tell reads as zero.
#define QUERY(id, property, value) clGetDeviceInfo(id, property, sizeof(value), &(value), NULL)

static void keep_printable(char *text)
{
    text[DEVICE_TEXT - 1] = '\0';
    for (; *text; text++) {
        if (*text < ' ' || *text > '~') {
            *text = '?';
        }
    }
}

static void read_limits(device_info *info)
{
    cl_uint units = 0, lanes = 0, address_bits = 0;
    size_t sides[8] = {0};
    QUERY(info->id, CL_DEVICE_MAX_COMPUTE_UNITS, units);
    QUERY(info->id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, lanes);
    QUERY(info->id, CL_DEVICE_ADDRESS_BITS, address_bits);
    QUERY(info->id, CL_DEVICE_MAX_WORK_GROUP_SIZE, info->largest_group);
    QUERY(info->id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sides);
    QUERY(info->id, CL_DEVICE_GLOBAL_MEM_SIZE, info->memory);
    QUERY(info->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, info->largest_buffer);
    QUERY(info->id, CL_DEVICE_LOCAL_MEM_SIZE, info->local_memory);
    info->units = (int)units;
    info->native_lanes = (int)lanes;
    memcpy(info->largest_side, sides, sizeof info->largest_side);
    if (address_bits == 32 && info->memory > INT32_MAX) {
        info->memory = INT32_MAX;
    }
}

static void read_device(device_info *info, hash processor)
{
    cl_device_type type = 0;
    cl_device_fp_config floats = 0;
    cl_bool unified = CL_FALSE;
    QUERY(info->id, CL_DEVICE_NAME, info->name);
    QUERY(info->id, CL_DRIVER_VERSION, info->driver);
    QUERY(info->id, CL_DEVICE_TYPE, type);
    QUERY(info->id, CL_DEVICE_SINGLE_FP_CONFIG, floats);
    QUERY(info->id, CL_DEVICE_HOST_UNIFIED_MEMORY, unified);
    keep_printable(info->name);
    keep_printable(info->driver);
    info->is_gpu = type & CL_DEVICE_TYPE_GPU;
    info->is_cpu = !info->is_gpu && (type & CL_DEVICE_TYPE_CPU);
    info->shares_host_memory = unified || info->is_cpu;
    info->rounds_division = floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    read_limits(info);
    info->model = hash_add_text(processor, info->platform);
    info->model = hash_add_text(hash_add_text(info->model, info->name), info->driver);
}

static void list_platform(cl_platform_id platform, hash processor, device_list *devices,
                          terrain_error **notes)
{
    device_info common = {.platform_id = platform};
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, DEVICE_TEXT, common.platform, NULL);
    keep_printable(common.platform);

    // PowerVR's driver refuses a mask that combines types.
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count);
    char action[DEVICE_TEXT + 32];
    snprintf(action, sizeof action, "listing the devices of \"%s\"", common.platform);
    if (!opencl_check(code == CL_SUCCESS && !count ? CL_DEVICE_NOT_FOUND : code, action, notes)) {
        return;
    }
    for (cl_uint i = 0; i < count && i < MOST_DEVICES; i++) {
        device_info info = common;
        info.id = ids[i];
        read_device(&info, processor);
        for (size_t earlier = 0; earlier < devices->count; earlier++) {
            info.twin += hash_equal(devices->items[earlier].model, info.model);
        }
        if (!LIST_PUSH(devices, info)) {
            fail_no_memory(notes);
        }
    }
}

void discover_devices(device_list *devices, terrain_error **notes)
{
    guest_visit visit;
    guest_enter(&visit);
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    cl_int code = clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    if (opencl_check(code == CL_SUCCESS && !count ? CL_PLATFORM_NOT_FOUND_KHR : code,
                     "listing OpenCL platforms", notes)) {
        hash processor = host_processor();
        for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
            list_platform(platforms[i], processor, devices, notes);
        }
    }
    guest_leave(&visit);
}
