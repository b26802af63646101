#include "io/gis/zip.h"

#include "base/os/threads.h"
#include "base/text.h"
#include "io/gis/prefix.h"

#include <stdlib.h>
#include <string.h>

// GDAL finds a member by going through all of them.
enum { MOST_MEMBERS = 10000, DEEPEST_FOLDER = 16 };

typedef struct {
    const char *name;
    uint64_t bytes;
} member_entry;

typedef LIST_OF(member_entry) member_list;

// GDAL 3.6 leaves an archive open when it cannot open a member, which would use up a daemon's file
// descriptors. So it reads archives by this prefix, and we close what it forgets.
#define ARCHIVE_PREFIX "/vsiterrain_archive/"

static void replace_noted(VSILFILE *old, VSILFILE *new)
{
    gdal_visit *visit = gdal_present_visit();
    for (size_t i = 0; visit && i < COUNT_OF(visit->archives); i++) {
        if (visit->archives[i] == old) {
            visit->archives[i] = new;
            return;
        }
    }
}

static int on_stat(void *user, const char *path, VSIStatBufL *status, int flags)
{
    (void)user;
    return gdal.VSIStatExL(path, status, flags);
}

static void *on_open(void *user, const char *path, const char *access)
{
    (void)user, (void)access;
    VSILFILE *stream = gdal.VSIFOpenL(path, "rb");
    replace_noted(NULL, stream);
    return stream;
}

static int on_close(void *stream)
{
    replace_noted(stream, NULL);
    return gdal.VSIFCloseL(stream);
}

static void install(void)
{
    gdal_install_prefix(ARCHIVE_PREFIX, on_stat, on_open, on_close);
}

static char *member_path(const char *archive, const char *member)
{
    static os_once_flag once = OS_ONCE_INIT;
    os_once(&once, install);
    char *whole = path_resolve(archive);
    char *name =
        whole ? text_format("/vsizip/{" ARCHIVE_PREFIX "%s}%s%s", whole, *member ? "/" : "", member)
              : NULL;
    if (!name) {
        fail_reading(NULL, NULL);
    }
    free(whole);
    return name;
}

VSILFILE *zip_open_member(const char *archive, const char *member)
{
    gdal_visit *visit = gdal_present_visit();
    memset((void *)visit->archives, 0, sizeof visit->archives);
    char *name = member_path(archive, member);
    VSILFILE *stream = name ? gdal.VSIFOpenL(name, "rb") : NULL;
    free(name);
    for (size_t i = 0; !stream && i < COUNT_OF(visit->archives); i++) {
        if (visit->archives[i]) {
            on_close(visit->archives[i]);
        }
    }
    return stream;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const member_entry *)a)->name, ((const member_entry *)b)->name);
}

static bool gather(VSIDIR *listing, arena *names, member_list *members, terrain_error **error)
{
    size_t seen = 0;
    for (const VSIDIREntry *entry; (entry = gdal.VSIGetNextDirEntry(listing));) {
        if (++seen > MOST_MEMBERS) {
            return fail(error, TERRAIN_OVER_LIMIT,
                        "is a zip archive of more than %d files; unpack it first", MOST_MEMBERS);
        }
        const char *name = arena_strdup(names, entry->pszName);
        if (!name ||
            (VSI_ISREG(entry->nMode) && !LIST_PUSH(members, (member_entry){name, entry->nSize}))) {
            return fail_no_memory(error);
        }
    }
    return true;
}

bool zip_list(const char *path, zip_member_found *found, void *user, terrain_error **error)
{
    gdal_visit visit;
    if (!gdal_enter(&visit, error)) {
        return false;
    }
    char *folder = member_path(path, "");
    VSIDIR *listing = folder ? gdal.VSIOpenDir(folder, DEEPEST_FOLDER, NULL) : NULL;
    arena names = {0};
    member_list members = {0};
    bool ok = !listing || gather(listing, &names, &members, error);
    if (listing) {
        gdal.VSICloseDir(listing);
    }
    gdal_leave(&visit);
    if (ok && members.count) {
        qsort(members.items, members.count, sizeof *members.items, by_name);
    } else if (ok) {
        ok = fail(error, TERRAIN_BAD_INPUT, "is a truncated, damaged or empty zip archive");
    }
    for (size_t i = 0; ok && i < members.count; i++) {
        ok = found(user, members.items[i].name, members.items[i].bytes, error);
    }
    free(members.items);
    arena_free(&names);
    free(folder);
    return ok;
}

size_t zip_read(const char *path, const char *member, void *bytes, size_t count)
{
    gdal_visit visit;
    if (!gdal_enter(&visit, NULL)) {
        return 0;
    }
    VSILFILE *stream = zip_open_member(path, member);
    count = stream ? gdal.VSIFReadL(bytes, 1, count, stream) : 0;
    if (stream) {
        gdal.VSIFCloseL(stream);
    }
    gdal_leave(&visit);
    // A wrong checksum is only complained of.
    return *visit.failure ? 0 : count;
}
