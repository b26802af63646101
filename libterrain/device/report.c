#include "device/report.h"

#include "device/diagnosis.h"
#include "device/host.h"

#include <math.h>
#include <stdio.h>
#include <sys/utsname.h>

static const char *const verdict_names[] = {
    [UNTESTED] = "untested", [UNUSABLE] = "unusable", [INEXACT] = "inexact", [EXACT] = "exact"};

// Paths and variables need not be UTF-8.
static json_t *plain_text(const char *text)
{
    if (!text) {
        return json_null();
    }
    json_t *string = json_string(text);
    return string ? string : json_string("(not UTF-8)");
}

static json_t *rating_json(const device_rating *rating)
{
    return json_pack("{sIsIsIsI}", "samples_per_second", llround(rating_score(rating)), "flops",
                     llround(rating->flops), "copy_bytes_per_second",
                     llround(rating->copies * sizeof(float)), "read_bytes_per_second",
                     llround(rating->reads * sizeof(float)));
}

static json_t *reason_json(const verdict *result)
{
    if (result->kind == INEXACT) {
        return json_sprintf("last bits differ in %s", result->rating.inexact);
    }
    return plain_text(result->kind == UNUSABLE ? result->reason : NULL);
}

static json_t *device_json(const survey *found, size_t index)
{
    const device_info *info = &found->devices[index].info;
    const verdict *result = &found->devices[index].verdict;
    const char *type = info->is_gpu ? "gpu" : info->is_cpu ? "cpu" : "accelerator";
    bool is_chosen = found->ranking.count && found->ranking.items[0] == index;
    return json_pack("{si ss ss ss ss si sI sI sI ss sb so so}", "index", (int)index, "name",
                     info->name, "platform", info->platform, "driver", info->driver, "type", type,
                     "compute_units", info->units, "memory", (json_int_t)info->memory,
                     "largest_buffer", (json_int_t)info->largest_buffer, "local_memory",
                     (json_int_t)info->local_memory, "verdict", verdict_names[result->kind],
                     "chosen", is_chosen, "reason", reason_json(result), "rating",
                     result->kind > UNUSABLE ? rating_json(&result->rating) : json_null());
}

json_t *report_devices(const survey *found)
{
    json_t *devices = json_array();
    for (size_t i = 0; i < found->count; i++) {
        json_array_append_new(devices, device_json(found, i));
    }
    return json_pack("{soso}", "devices", devices, "notes",
                     plain_text(found->notes ? terrain_error_message(found->notes) : NULL));
}

static json_t *drivers_json(void)
{
    vendor_list vendors;
    vendors_read(&vendors);
    json_t *drivers = json_object();
    for (size_t i = 0; i < vendors.count; i++) {
        json_object_set_new(drivers, vendors.items[i].file, plain_text(vendors.items[i].library));
    }
    return drivers;
}

// By name, because the report is meant to be published and other variables may hold secrets.
static json_t *environment_json(void)
{
    static const char *const names[] = {
        "TERRAIN_DEVICE",  "TERRAIN_LANES",     "TERRAIN_PROBE",       "TERRAIN_PROBE_SECONDS",
        "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH",  "POCL_CACHE_DIR",
        "POCL_DEVICES",    "RUSTICL_ENABLE",    "CUDA_VISIBLE_DEVICES"};
    json_t *environment = json_object();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (host_variable(names[i])) {
            json_object_set_new(environment, names[i], plain_text(host_variable(names[i])));
        }
    }
    return environment;
}

json_t *report_diagnosis(const survey *found)
{
    struct utsname system = {0};
    uname(&system);
    json_t *report =
        json_pack("{ss so so so so so sb so}", "version", TERRAIN_VERSION, "system",
                  json_sprintf("%s %s %s", system.sysname, system.release, system.machine), "cache",
                  plain_text(found->cache.folder), "probe",
                  plain_text(found->prober ? found->prober->path : NULL), "drivers", drivers_json(),
                  "environment", environment_json(), "usable", found->ranking.count > 0, "problems",
                  diagnose(found));
    if (json_object_update_new(report, report_devices(found)) != 0) {
        json_decref(report);
        return NULL;
    }
    return report;
}
