#include "device/host.h"

#include "base/memory.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *host_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

hash host_processor(void)
{
    static const char *const keys[] = {"model name", "flags", "Features", "CPU part", "isa"};
    hash result = {0};
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file) {
        return result;
    }
    char line[4096];
    while (fgets(line, sizeof line, file) && line[0] != '\n') {
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            if (strncmp(line, keys[i], strlen(keys[i])) == 0) {
                result = hash_add_text(result, line);
            }
        }
    }
    fclose(file);
    return result;
}

static uint64_t lower_to_file(uint64_t limit, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        return limit;
    }
    char text[32];
    uint64_t value = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    fclose(file);
    return value && value < limit ? value : limit;
}

// A batch system puts its limit on an ancestor of the job's group.
static uint64_t lower_to_group(uint64_t limit, const char *root, char *group, const char *file)
{
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s%s/%s", root, group, file);
        limit = lower_to_file(limit, path);
    }
    return limit;
}

uint64_t host_memory(void)
{
    uint64_t limit = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups) {
        return limit;
    }
    char line[PATH_MAX];
    while (fgets(line, sizeof line, groups)) {
        char *version_1 = strstr(line, ":memory:");
        if (version_1) {
            limit = lower_to_group(limit, "/sys/fs/cgroup/memory", version_1 + strlen(":memory:"),
                                   "memory.limit_in_bytes");
        } else if (strncmp(line, "0::", 3) == 0) {
            limit = lower_to_group(limit, "/sys/fs/cgroup", line + 3, "memory.max");
        }
    }
    fclose(groups);
    return limit;
}
