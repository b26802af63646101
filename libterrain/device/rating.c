// kernels/device/rating.cl is the other side of this file.
#include "device/rating.h"

#include "base/clock.h"
#include "device/state.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { QUESTIONS = 2048, OPERANDS = 3, ASK = -1, FLOPS_PER_ROUND = 8, ROUNDS = 64 };
enum { FIRST_SAMPLES = 1 << 10, MOST_SAMPLES = 1 << 24, ITEMS_IN_ROW = 64, REPEATS = 5 };

// An answer further than this from the right one, relatively, is wrong and not merely inexact.
static const double TOLERANCE = 1e-5;
static const double LONG_ENOUGH_SECONDS = 0.002, TOO_LONG_SECONDS = 0.1;

// What a sample of a typical graph costs: some octaves of noise, some filters, one read.
static const double TYPICAL_FLOPS = 1000, TYPICAL_PASSES = 20;

static const char *const operations[] = {
    "a * b + c",      "fma", "division", "sqrt", "floor and rint", "conversion to float",
    "64-bit integers"};
enum { OPERATIONS = COUNT_OF(operations) };

typedef struct {
    device *subject;
    device_buffer *from, *to;
    // Room for `samples` floats, as in each buffer.
    float *host;
    size_t samples;
    terrain_error **error;
} test_bench;

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void right_answers(float a, float b, float c, float answers[OPERATIONS])
{
    uint64_t wide = bits_of(a) * 0x9e3779b97f4a7c15ULL + bits_of(b);
    answers[0] = a * b + c;
    answers[1] = fmaf(a, b, c);
    answers[2] = a / b;
    answers[3] = sqrtf(fabsf(a));
    answers[4] = floorf(a) + rintf(b);
    answers[5] = (float)(int32_t)bits_of(a);
    answers[6] = (float)(wide >> 40);
}

// Positive, so that no sum cancels and a relative tolerance means something.
static void make_questions(float *questions)
{
    uint64_t state = 1;
    for (int i = 0; i < OPERANDS * QUESTIONS; i++) {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        questions[i] = ldexpf((float)(state >> 40 | 1 << 23), (int)(state >> 32 & 15) - 30);
    }
}

static device_region first_floats(device_buffer *buffer, size_t count)
{
    return (device_region){buffer, 0, count * sizeof(float), count * sizeof(float), 1};
}

static bool run_kernel(test_bench *bench, size_t samples, int rounds)
{
    const device_traits *traits = device_traits_of(bench->subject);
    int count = (int)samples;
    device_argument arguments[] = {{.buffer = bench->from},
                                   {.buffer = bench->to},
                                   {&count, sizeof count},
                                   {&rounds, sizeof rounds}};
    size_t rows = samples / (size_t)(traits->lanes * ITEMS_IN_ROW);
    device_launch launch = {"device/rating",    "rate", ITEMS_IN_ROW, rows, arguments,
                            COUNT_OF(arguments)};
    return device_enqueue(bench->subject, &launch, bench->error) &&
           device_finish(bench->subject, bench->error);
}

static bool mark_answers(const float *questions, const float *answers, device_rating *rating,
                         terrain_error **error)
{
    bool differs[OPERATIONS] = {0};
    for (int i = 0; i < QUESTIONS; i++) {
        float right[OPERATIONS];
        right_answers(questions[i], questions[i + QUESTIONS], questions[i + 2 * QUESTIONS], right);
        for (int k = 0; k < OPERATIONS; k++) {
            float given = answers[k * QUESTIONS + i];
            if (!(fabsf(given - right[k]) <= TOLERANCE * right[k])) {
                return fail(error, TERRAIN_DEVICE_FAILED, "it gives wrong answers for %s",
                            operations[k]);
            }
            differs[k] |= given != right[k];
        }
    }
    for (int k = 0; k < OPERATIONS; k++) {
        size_t used = strlen(rating->inexact);
        if (differs[k]) {
            snprintf(rating->inexact + used, sizeof rating->inexact - used, "%s%s",
                     used ? ", " : "", operations[k]);
        }
    }
    return true;
}

static bool examine(test_bench *bench, device_rating *rating)
{
    float *questions = bench->host, *answers = bench->host + OPERANDS * QUESTIONS;
    make_questions(questions);
    return device_write(first_floats(bench->from, OPERANDS * QUESTIONS), questions, 0,
                        bench->error) &&
           run_kernel(bench, QUESTIONS, ASK) &&
           device_read(first_floats(bench->to, OPERATIONS * QUESTIONS), answers, 0, bench->error) &&
           mark_answers(questions, answers, rating, bench->error);
}

static bool compute(test_bench *bench, size_t samples)
{
    return run_kernel(bench, samples, ROUNDS);
}

static bool copy(test_bench *bench, size_t samples)
{
    return run_kernel(bench, samples, 0);
}

static bool read_back(test_bench *bench, size_t samples)
{
    size_t row = FIRST_SAMPLES * sizeof(float);
    device_region rows = {bench->to, 0, row, row, samples / FIRST_SAMPLES};
    return device_read(rows, bench->host, row, bench->error);
}

// The best time counts, since other programs can only slow a run.
static bool time_task(test_bench *bench, bool (*task)(test_bench *, size_t), size_t samples,
                      double *best)
{
    *best = INFINITY;
    double began = clock_seconds();
    for (int i = 0; i < REPEATS && (i < 2 || clock_seconds() - began < TOO_LONG_SECONDS); i++) {
        double start = clock_seconds();
        if (!task(bench, samples)) {
            return false;
        }
        *best = fmin(*best, clock_seconds() - start);
    }
    return true;
}

// Grows the task until latency no longer dominates, which suits a simulator and a large GPU alike.
static bool measure(test_bench *bench, bool (*task)(test_bench *, size_t), double *rate)
{
    for (size_t samples = FIRST_SAMPLES; samples <= bench->samples; samples *= 4) {
        double seconds;
        if (!time_task(bench, task, samples, &seconds)) {
            return false;
        }
        bool has_levelled = (double)samples / seconds < 1.5 * *rate;
        *rate = fmax(*rate, (double)samples / seconds);
        if (seconds > (has_levelled ? LONG_ENOUGH_SECONDS : TOO_LONG_SECONDS)) {
            break;
        }
    }
    return true;
}

static bool prepare(test_bench *bench)
{
    const device_traits *traits = device_traits_of(bench->subject);
    size_t bytes = MOST_SAMPLES * sizeof(float);
    while (bytes > (1 << 20) && (bytes > traits->largest_buffer || 4 * bytes > traits->memory)) {
        bytes /= 4;
    }
    bench->samples = bytes / sizeof(float);
    bench->host = malloc(bytes);
    bench->from = device_buffer_create(bench->subject, bytes, bench->error);
    bench->to = bench->from ? device_buffer_create(bench->subject, bytes, bench->error) : NULL;
    return bench->to && (bench->host || fail_no_memory(bench->error));
}

bool rate_device(const device_info *info, device_rating *rating, terrain_error **error)
{
    *rating = (device_rating){0};
    test_bench bench = {.subject = device_open(info, (device_setup){0}, error), .error = error};
    bool ok = bench.subject && prepare(&bench) && examine(&bench, rating) &&
              measure(&bench, compute, &rating->flops) && measure(&bench, copy, &rating->copies) &&
              measure(&bench, read_back, &rating->reads);
    rating->flops *= ROUNDS * FLOPS_PER_ROUND;
    device_buffer_release(bench.from);
    device_buffer_release(bench.to);
    device_close(bench.subject);
    free(bench.host);
    return ok;
}

double rating_score(const device_rating *rating)
{
    return 1 /
           (TYPICAL_FLOPS / rating->flops + TYPICAL_PASSES / rating->copies + 1 / rating->reads);
}
