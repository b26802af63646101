#include "io/gis/gate.h"

#include "base/os/threads.h"
#include "io/gis/prefix.h"
#include "io/gis/sql_guard.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

gate_name gate_name_of(const input_set *files, const input_file *file)
{
    gate_name name;
    // Drivers take some names for commands, or for the file's very contents.
    bool is_plain = !strpbrk(file->title, "<\\") && strlen(file->title) < 256;
    snprintf(name.text, sizeof name.text, GATE_PREFIX "%" PRIu64 "/%zu/%s", inputs_serial(files),
             file->index, is_plain ? file->title : "");
    return name;
}

// On Windows, GDAL puts a backslash between a folder and a sidecar's name.
static bool is_separator(char letter)
{
    return letter == '/' || letter == '\\';
}

// Leaves only the titles of our names.
static void hide_paths(char *message)
{
    for (char *at; (at = strstr(message, GATE_PREFIX));) {
        const char *title = at + strlen(GATE_PREFIX);
        for (int number = 0; number < 2; number++) {
            title += strspn(title, "0123456789");
            title += is_separator(*title);
        }
        memmove(at, title, strlen(title) + 1);
    }
}

static const input_file *file_named(const char *name)
{
    const gdal_visit *visit = gdal_present_visit();
    char *rest = NULL;
    errno = ENOENT;
    if (!visit || !visit->files || strtoull(name, &rest, 10) != inputs_serial(visit->files) ||
        *rest != '/') {
        return NULL;
    }
    const input_file *file = inputs_at(visit->files, strtoull(rest + 1, &rest, 10));
    if (!file || !is_separator(*rest++)) {
        return NULL;
    }
    if (strcmp(rest, file->title) == 0) {
        return file;
    }
    // GDAL opens a mask with any driver, so it sees none that dataset.c has not checked.
    const input_file *sidecar = inputs_sidecar(visit->files, file, rest);
    errno = ENOENT;
    return sidecar && (sidecar->weight || strcasecmp(path_extension(rest), "msk") != 0) ? sidecar
                                                                                        : NULL;
}

static int on_stat(void *user, const char *name, VSIStatBufL *status, int flags)
{
    (void)user, (void)flags;
    const input_file *file = file_named(name);
    if (!file) {
        return -1;
    }
    memset(status, 0, sizeof *status);
    status->st_mode = S_IFREG;
    status->st_size = (int64_t)(file->substitute ? file->substitute_bytes : file->bytes);
    return 0;
}

// The handle keeps the bytes within reach once their name is gone.
static VSILFILE *open_substitute(const input_file *file)
{
    gdal_scratch_name name = gdal_name_scratch();
    VSILFILE *stream = gdal.VSIFileFromMemBuffer(name.text, (GByte *)file->substitute,
                                                 file->substitute_bytes, false);
    gdal.VSIUnlink(name.text);
    return stream;
}

static void *on_open(void *user, const char *name, const char *access)
{
    (void)user;
    const input_file *file = strpbrk(access, "wa+") ? NULL : file_named(name);
    if (file && file->substitute) {
        return open_substitute(file);
    }
    if (!file || !input_check_unchanged(file, NULL)) {
        return NULL;
    }
    if (file->member) {
        return zip_open_member(file->path, file->member);
    }
    char *path = path_resolve(file->path);
    if (!path) {
        fail_reading(NULL, NULL);
    }
    VSILFILE *stream = path ? gdal.VSIFOpenL(path, "rb") : NULL;
    free(path);
    return stream;
}

static int on_close(void *stream)
{
    return gdal.VSIFCloseL(stream);
}

static void install(void)
{
    gdal_install_prefix(GATE_PREFIX, on_stat, on_open, on_close);
    sql_guard_install();
}

bool gate_enter(gdal_visit *visit, input_set *files, bool confidential, terrain_error **error)
{
    static os_once_flag once = OS_ONCE_INIT;
    if (!gdal_enter(visit, error)) {
        return false;
    }
    os_once(&once, install);
    gdal_register_drivers(confidential);
    visit->files = files;
    visit->confidential = confidential;
    return true;
}

bool gate_fail(terrain_error **error)
{
    gdal_visit *visit = gdal_present_visit();
    if (memory_shortages() != visit->shortages) {
        return fail_no_memory(error);
    }
    if (visit->ran_out) {
        return fail(error, TERRAIN_OVER_LIMIT, "asks for more memory than there is");
    }
    if (visit->sql_ran_long) {
        return fail(error, TERRAIN_OVER_LIMIT,
                    "has a view that takes far more work than its size explains; store its result "
                    "with ogr2ogr");
    }
    hide_paths(visit->failure);
    bool shown = !visit->confidential && *visit->failure;
    return fail(error, TERRAIN_BAD_INPUT,
                "is truncated or damaged, or in a form that GDAL cannot read%s%s",
                shown ? ": " : "", shown ? visit->failure : "");
}
