#include "core/limits.h"

#include "core/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define POWER(exponent) (UINT64_C(1) << (exponent))

static const char SUFFIXES[] = "KMGT";

static const struct {
    const char *name;
    size_t offset;
    uint64_t initial, highest;
} table[] = {
    {"graph_bytes", offsetof(limits, graph.graph_bytes), POWER(24), POWER(32)},
    {"nodes", offsetof(limits, graph.nodes), 10000, POWER(32)},
    {"expanded_nodes", offsetof(limits, graph.expanded_nodes), 100000, POWER(32)},
    {"subgraph_depth", offsetof(limits, graph.subgraph_depth), 32, POWER(10)},
    {"formula_bytes", offsetof(limits, graph.formula_bytes), POWER(14), POWER(32)},
    {"path_vertices", offsetof(limits, graph.path_vertices), 1000000, POWER(32)},
    {"samples", offsetof(limits, render_samples), POWER(28), POWER(40)},
    {"job_samples", offsetof(limits, job_samples), POWER(34), POWER(50)},
    {"world_cells", offsetof(limits, graph.world_cells), POWER(28), POWER(40)},
    {"import_cells", offsetof(limits, graph.import_cells), POWER(30), POWER(40)},
    {"render_work", offsetof(limits, render_work), POWER(40), POWER(62)},
    {"job_work", offsetof(limits, job_work), POWER(48), POWER(62)},
    {"memory", offsetof(limits, memory), 0, POWER(62)},
    {"result_cache", offsetof(limits, result_cache), POWER(28), POWER(62)},
    {"data_bytes", offsetof(limits, data_bytes), 50 * POWER(30), POWER(62)},
    {"upload_bytes", offsetof(limits, upload_bytes), POWER(32), POWER(62)},
    {"connections", offsetof(limits, connections), 1024, POWER(16)},
    {"waiting_renders", offsetof(limits, waiting_renders), 512, POWER(16)},
    {"waiting_jobs", offsetof(limits, waiting_jobs), 512, POWER(16)},
    {"workers", offsetof(limits, workers), 2, POWER(8)},
    {"header_seconds", offsetof(limits, header_seconds), 10, POWER(20)},
    {"idle_seconds", offsetof(limits, idle_seconds), 60, POWER(20)},
    {"render_seconds", offsetof(limits, render_seconds), 300, POWER(30)},
    {"job_seconds", offsetof(limits, job_seconds), 86400, POWER(30)},
};

static double smaller_limit(double bytes, const char *path)
{
    char line[32];
    FILE *file = fopen(path, "re");
    if (file && fgets(line, sizeof line, file) && isdigit((unsigned char)line[0])) {
        bytes = fmin(bytes, strtod(line, NULL));
    }
    if (file) {
        fclose(file);
    }
    return bytes;
}

// The machine's memory, or less if a container or systemd's MemoryMax says so.
static double available_memory(void)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    bytes = smaller_limit(bytes, "/sys/fs/cgroup/memory.max");
    bytes = smaller_limit(bytes, "/sys/fs/cgroup/memory/memory.limit_in_bytes");
    char group[512];
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (groups && fscanf(groups, "0::%511s", group) == 1) {
        SCOPED char *path = text_format("/sys/fs/cgroup%s/memory.max", group);
        bytes = smaller_limit(bytes, path);
    }
    if (groups) {
        fclose(groups);
    }
    return bytes;
}

limits limits_default(void)
{
    limits self = {.graph = {sizeof self.graph, .samples = UINT64_MAX}};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        *(uint64_t *)((char *)&self + table[i].offset) = table[i].initial;
    }
    self.memory = (uint64_t)(0.6 * available_memory());
    return self;
}

static double parse_amount(const char *text)
{
    char *end;
    double amount = strtod(text, &end);
    const char *suffix = *end ? strchr(SUFFIXES, toupper((unsigned char)*end)) : NULL;
    if (suffix && (!end[1] || strcmp(end + 1, "iB") == 0)) {
        return ldexp(amount, 10 * (int)(suffix - SUFFIXES + 1));
    }
    return *end ? NAN : amount;
}

bool limits_set(limits *self, const char *assignment)
{
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        size_t length = strlen(table[i].name);
        if (text_starts(assignment, table[i].name) && assignment[length] == '=') {
            double amount = parse_amount(assignment + length + 1);
            if (amount >= 1 && amount <= (double)table[i].highest) {
                *(uint64_t *)((char *)self + table[i].offset) = (uint64_t)amount;
                return true;
            }
        }
    }
    return false;
}

void limits_print(const limits *self, FILE *stream)
{
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        uint64_t value = *(const uint64_t *)((const char *)self + table[i].offset);
        int power = 0;
        for (; value % 1024 == 0 && SUFFIXES[power]; power++) {
            value /= 1024;
        }
        char suffix[] = {power ? SUFFIXES[power - 1] : '\0', '\0'};
        fprintf(stream, "  %-16s %" PRIu64 "%s\n", table[i].name, value, suffix);
    }
}
