// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
#include "hardening/failing_calls.h"

#include "base/hash.h"

#include <errno.h>
#include <execinfo.h>
#include <jansson.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <unistd.h>

enum { DEPTH = 7, MOST_CALLS = 1 << 20, CHAIN_SLOTS = 1 << 22 };

// A call fails alone, but for a small block of jansson's: then memory is taken to be exhausted, and
// every later allocation fails too. jansson gives no sign of many such failures.
enum { ALONE, SMALL_JSON, SMALL_BYTES = 256 };

typedef struct {
    void *callers[DEPTH];
} chain;

typedef struct {
    void *address, *caller;
    chain after_failure;
} block;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_counting, is_exhausted, was_new[MOST_CALLS], chain_seen[CHAIN_SLOTS];
static size_t calls, doomed_call, leaks;
static chain failed_call;
static void *held;

void *__real_malloc(size_t size);
void __real_free(void *address);

// `kind` tells apart calls that have the same callers.
static bool call_fails(int cause, int kind)
{
    pthread_mutex_lock(&lock);
    bool fails = is_counting && calls == doomed_call;
    if (fails) {
        backtrace(failed_call.callers, DEPTH);
        is_exhausted = kind == SMALL_JSON;
    } else if (is_counting && doomed_call == NO_CALL && calls < MOST_CALLS) {
        chain own = {0};
        backtrace(own.callers, DEPTH);
        bool *seen = &chain_seen[HASH_ADD((hash){kind}, own).low % CHAIN_SLOTS];
        was_new[calls] = !*seen;
        *seen = true;
    }
    fails |= is_counting && is_exhausted && cause == ENOMEM;
    calls += is_counting;
    pthread_mutex_unlock(&lock);
    errno = fails ? cause : errno;
    return fails;
}

static int by_address(const void *first, const void *second)
{
    const char *a = ((const block *)first)->address, *b = ((const block *)second)->address;
    return (a > b) - (a < b);
}

static void *hold(void *address, void *caller)
{
    pthread_mutex_lock(&lock);
    if (address && is_counting) {
        block *entry = __real_malloc(sizeof *entry);
        *entry = (block){address, caller, failed_call};
        tsearch(entry, &held, by_address);
    }
    pthread_mutex_unlock(&lock);
    return address;
}

static void *let_go(void *address)
{
    pthread_mutex_lock(&lock);
    block **found = tfind(&(block){address}, &held, by_address), *entry = found ? *found : NULL;
    if (entry) {
        tdelete(entry, &held, by_address);
        __real_free(entry);
    }
    pthread_mutex_unlock(&lock);
    return address;
}

#define WRAP(type, name, parameters, ...)                                                          \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        __VA_ARGS__;                                                                               \
    }
#define CALLER __builtin_return_address(0)
#define WRAP_ALLOCATOR(name, parameters, arguments)                                                \
    WRAP(void *, name, parameters,                                                                 \
         return call_fails(ENOMEM, ALONE) ? NULL : hold(__real_##name arguments, CALLER))
#define WRAP_CALL(type, name, parameters, arguments, cause, failure)                               \
    WRAP(type, name, parameters,                                                                   \
         return call_fails(cause, ALONE) ? failure : __real_##name arguments)

// clang-format off
WRAP(void, free, (void *address), __real_free(let_go(address)))
WRAP_ALLOCATOR(malloc, (size_t size), (size))
WRAP_ALLOCATOR(calloc, (size_t count, size_t size), (count, size))
WRAP_ALLOCATOR(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP_ALLOCATOR(realloc, (void *old, size_t size), (let_go(old), size))
WRAP_ALLOCATOR(reallocarray, (void *old, size_t count, size_t size), (let_go(old), count, size))
WRAP_ALLOCATOR(strdup, (const char *text), (text))
WRAP_ALLOCATOR(strndup, (const char *text, size_t most), (text, most))
WRAP(int, vasprintf, (char **text, const char *format, va_list list),
     int length = call_fails(ENOMEM, ALONE) ? -1 : __real_vasprintf(text, format, list);
     hold(length < 0 ? NULL : *text, CALLER);
     return length)
WRAP_CALL(FILE *, open_memstream, (char **text, size_t *size), (text, size), ENOMEM, NULL)
WRAP_CALL(FILE *, fopen64, (const char *path, const char *mode), (path, mode), ENOMEM, NULL)
WRAP_CALL(FILE *, tmpfile64, (void), (), ENOSPC, NULL)
WRAP_CALL(int, mkdir, (const char *path, mode_t mode), (path, mode), ENOSPC, -1)
WRAP_CALL(int, rename, (const char *from, const char *to), (from, to), ENOSPC, -1)
WRAP_CALL(int, pthread_create,
          (pthread_t *thread, const pthread_attr_t *how, void *(*run)(void *), void *user),
          (thread, how, run, user), EAGAIN, EAGAIN)
// clang-format on

static void *allocate_json(size_t size)
{
    // jansson 2.14 aborts if it cannot grow its buffer to this size while it reads a long number.
    if (size == 32 && !is_exhausted) {
        return hold(__real_malloc(size), CALLER);
    }
    return call_fails(ENOMEM, size < SMALL_BYTES ? SMALL_JSON : ALONE)
               ? NULL
               : hold(__real_malloc(size), CALLER);
}

void failing_calls_install(void)
{
    json_set_alloc_funcs(allocate_json, __wrap_free);
}

void failing_calls_begin(size_t doomed)
{
    calls = 0;
    is_exhausted = false;
    doomed_call = doomed;
    failed_call = (chain){0};
    is_counting = true;
}

size_t failing_calls_end(void)
{
    is_counting = false;
    return calls;
}

bool call_was_new(size_t number)
{
    return number < MOST_CALLS && was_new[number];
}

static void print_chain(const chain *callers)
{
    backtrace_symbols_fd(callers->callers, callers->callers[0] ? DEPTH : 0, STDERR_FILENO);
}

void print_failed_call(void)
{
    print_chain(&failed_call);
}

static void report_leak(void *entry)
{
    const block *leak = entry;
    static chain last;
    if (!leaks++ || memcmp(&last, &leak->after_failure, sizeof last) != 0) {
        fputs("a leak from the first of these, after the failure of the rest:\n", stderr);
        backtrace_symbols_fd(&leak->caller, 1, STDERR_FILENO);
        print_chain(&leak->after_failure);
    }
    last = leak->after_failure;
    __real_free(entry);
}

size_t report_leaks(void)
{
    leaks = 0;
    tdestroy(held, report_leak);
    held = NULL;
    return leaks;
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
