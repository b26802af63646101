#include "device/subprocess.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/observer.h"
#include "device/host.h"
#include "device/opencl.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STEP_SECONDS = 30, POLL_MILLISECONDS = 50, LAST_WORDS = 600 };

// The folder of the library, or of the program that it is linked into.
static bool find_own_folder(char folder[PATH_MAX])
{
    Dl_info symbol;
    struct link_map *module = NULL;
    dladdr1((void *)find_own_folder, &symbol, (void **)&module, RTLD_DL_LINKMAP);
    if (!realpath(module && *module->l_name ? module->l_name : "/proc/self/exe", folder)) {
        return false;
    }
    *strrchr(folder, '/') = '\0';
    return true;
}

bool prober_find(prober *found)
{
    const char *seconds = host_variable("TERRAIN_PROBE_SECONDS");
    long limit = seconds ? strtol(seconds, NULL, 10) : 0;
    found->step_seconds = (double)(limit > 0 ? limit : STEP_SECONDS);
    const char *chosen = host_variable("TERRAIN_PROBE");
    if (chosen) {
        snprintf(found->path, sizeof found->path, "%s", chosen);
        return strcmp(chosen, "none") != 0;
    }
    static const char *const places[] = {".", PROGRAMS_FROM_LIBRARY, "../bin"};
    char folder[PATH_MAX];
    bool has_folder = find_own_folder(folder);
    for (size_t i = 0; has_folder && i < COUNT_OF(places); i++) {
        if (snprintf(found->path, PATH_MAX, "%s/%s/terrain-probe", folder, places[i]) < PATH_MAX &&
            access(found->path, X_OK) == 0) {
            return true;
        }
    }
    return false;
}

// Files in memory, unlike pipes, never block either side and never raise SIGPIPE.
enum { REQUEST, OUTPUT, REPLY, SIGNALS_IN, SIGNALS_OUT, CHANNELS };

// Keeps a descriptor clear of the numbers that the child's will take.
static int lifted(int descriptor)
{
    if (descriptor < 0 || descriptor > PROBE_REPLY) {
        return descriptor;
    }
    int higher = fcntl(descriptor, F_DUPFD_CLOEXEC, PROBE_REPLY + 1);
    close(descriptor);
    return higher;
}

static bool open_channels(int channels[CHANNELS], byte_string request)
{
    bool ok = pipe2(&channels[SIGNALS_IN], O_CLOEXEC) == 0;
    for (int i = 0; ok && i < CHANNELS; i++) {
        channels[i] = lifted(i < SIGNALS_IN ? memfd_create("probe", MFD_CLOEXEC) : channels[i]);
        ok = channels[i] >= 0;
    }
    return ok && pwrite(channels[REQUEST], request.bytes, request.size, 0) == (ssize_t)request.size;
}

// In a process group of its own, so that Ctrl-C is not taken for a driver's crash and a linker
// that it starts can be killed with it.
static int start(const prober *self, const int channels[CHANNELS], pid_t *child)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, channels[REQUEST], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, channels[OUTPUT], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, channels[OUTPUT], STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, channels[SIGNALS_OUT], PROBE_SIGNALS);
    posix_spawn_file_actions_adddup2(&files, channels[REPLY], PROBE_REPLY);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    char *arguments[] = {(char *)self->path, TERRAIN_VERSION, NULL};
    int code = posix_spawn(child, self->path, &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return code;
}

typedef enum { SUCCEEDED, FAILED, NO_MEMORY, DIED, HUNG, CANCELLED } outcome;

// Time is counted in polls, so that a suspended laptop or job does not wake to a timeout.
static outcome follow(const prober *self, const probe_errand *errand, int signals)
{
    double waited = 0;
    while (waited < self->step_seconds) {
        if (!observer_progress(errand->observer, errand->activity, 0, NULL)) {
            return CANCELLED;
        }
        double before = clock_seconds();
        if (poll(&(struct pollfd){signals, POLLIN}, 1, POLL_MILLISECONDS) <= 0) {
            double passed = clock_seconds() - before;
            waited += passed < POLL_MILLISECONDS / 1e3 ? passed : POLL_MILLISECONDS / 1e3;
            continue;
        }
        char byte;
        if (read(signals, &byte, 1) != 1) {
            return DIED;
        }
        if (byte != PROBE_STEP) {
            return byte == PROBE_SUCCEEDED   ? SUCCEEDED
                   : byte == PROBE_NO_MEMORY ? NO_MEMORY
                                             : FAILED;
        }
        waited = 0;
    }
    return HUNG;
}

// The status is -1 if the host reaps its children itself.
static int reap(pid_t child, outcome end)
{
    if (end == HUNG || end == CANCELLED || end == DIED) {
        kill(-child, SIGKILL);
    }
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

static byte_string read_tail(int file, size_t limit)
{
    off_t length = lseek(file, 0, SEEK_END);
    size_t size = length < 0 ? 0 : (size_t)length < limit ? (size_t)length : limit;
    char *bytes = calloc(size + 1, 1);
    if (bytes && size && pread(file, bytes, size, length - (off_t)size) != (ssize_t)size) {
        free(bytes);
        return (byte_string){0};
    }
    return (byte_string){bytes, size};
}

static void describe_death(const prober *self, outcome end, int status, char *text, size_t size)
{
    if (end == HUNG) {
        snprintf(text, size, "hung for %d s (the limit is TERRAIN_PROBE_SECONDS)",
                 (int)self->step_seconds);
    } else if (status != -1 && WIFSIGNALED(status)) {
        snprintf(text, size, "crashed with signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    } else if (status != -1) {
        snprintf(text, size, "ended the process with status %d", WEXITSTATUS(status));
    } else {
        snprintf(text, size, "ended the process");
    }
}

static bool fail_dead(const char *how, const char *doing, int output, terrain_error **error)
{
    char *words = read_tail(output, LAST_WORDS).bytes;
    bool spoke = words && *driver_text(words, LAST_WORDS);
    fail(error, TERRAIN_DEVICE_FAILED, "the driver %s while %s%s%s", how, doing,
         spoke ? "; it said: " : "", spoke ? words : "");
    free(words);
    return false;
}

static bool converse(const prober *self, const probe_errand *errand, int channels[CHANNELS],
                     byte_string *reply, terrain_error **error)
{
    pid_t child;
    int code = start(self, channels, &child);
    if (code != 0) {
        return fail(error, TERRAIN_DEVICE_FAILED,
                    "cannot start %s: %s; TERRAIN_PROBE=none does without it", self->path,
                    strerror(code));
    }
    close(channels[SIGNALS_OUT]);
    channels[SIGNALS_OUT] = -1;
    outcome end = follow(self, errand, channels[SIGNALS_IN]);
    int status = reap(child, end);
    if (end == CANCELLED) {
        return fail_cancelled(error);
    }
    if (end == DIED || end == HUNG) {
        char how[128];
        describe_death(self, end, status, how, sizeof how);
        return fail_dead(how, errand->doing, channels[OUTPUT], error);
    }
    byte_string said = read_tail(channels[REPLY], SIZE_MAX);
    if (!said.bytes) {
        return fail_no_memory(error);
    }
    if (end == SUCCEEDED) {
        *reply = said;
        return true;
    }
    fail(error, end == NO_MEMORY ? TERRAIN_NO_MEMORY : TERRAIN_DEVICE_FAILED, "%s",
         (char *)said.bytes);
    free(said.bytes);
    return false;
}

bool prober_run(const prober *self, const probe_errand *errand, byte_string *reply,
                terrain_error **error)
{
    int channels[CHANNELS] = {-1, -1, -1, -1, -1};
    bool ok =
        open_channels(channels, errand->request)
            ? converse(self, errand, channels, reply, error)
            : fail(error, TERRAIN_NO_MEMORY, "cannot start %s: %s", self->path, strerror(errno));
    for (int i = 0; i < CHANNELS; i++) {
        if (channels[i] >= 0) {
            close(channels[i]);
        }
    }
    return ok;
}
