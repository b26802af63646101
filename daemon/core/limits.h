// What `--limit NAME=VALUE` adjusts. Sizes are bytes, times seconds and work sample passes.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <terrain/terrain.h>

typedef struct {
    // What the library enforces. It cannot tell a render from a job, so it leaves samples to us.
    terrain_limits graph;
    uint64_t render_samples, job_samples;
    uint64_t render_work, job_work;
    uint64_t memory, result_cache;
    uint64_t data_bytes, upload_bytes;
    uint64_t connections, waiting_renders, waiting_jobs, workers;
    uint64_t header_seconds, idle_seconds, render_seconds, job_seconds;
} limits;

limits limits_default(void);

// Applies "NAME=VALUE", where the value may end in K, M, G or T for powers of 1024.
bool limits_set(limits *self, const char *assignment);

void limits_print(const limits *self, FILE *stream);
