#include "store/disk.h"

#include "core/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 4096 };

bool disk_make_folders(const char *path)
{
    SCOPED char *copy = text_format("%s/", path);
    for (char *slash = copy; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(copy, 0700) != 0 && errno != EEXIST) {
            return false;
        }
        *slash = '/';
    }
    return true;
}

bool disk_write(int file, const void *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        ssize_t written = write(file, (const char *)bytes + done, count - done);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}

bool disk_sync(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    bool synced = fsync(file) == 0;
    close(file);
    return synced;
}

typedef bool visitor(const FTSENT *entry, void *user);

// Visits each folder after its contents, and follows no link.
static bool walk(const char *path, visitor *visit, void *user)
{
    char *roots[] = {(char *)path, NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!tree) {
        return false;
    }
    bool going = true;
    for (FTSENT *entry; going && (entry = fts_read(tree));) {
        going = entry->fts_info == FTS_D || visit(entry, user);
    }
    int cause = errno;
    fts_close(tree);
    errno = cause;
    return going;
}

static bool sync_entry(const FTSENT *entry, void *user)
{
    (void)user;
    return disk_sync(entry->fts_path);
}

bool disk_sync_tree(const char *path)
{
    return walk(path, sync_entry, NULL);
}

uint64_t disk_room(uint64_t length)
{
    return (length + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
}

static bool measure_entry(const FTSENT *entry, void *total)
{
    if (entry->fts_info == FTS_F) {
        *(uint64_t *)total += disk_room(entry->fts_statp->st_size);
    }
    return true;
}

uint64_t disk_tree_room(const char *path)
{
    uint64_t total = 0;
    walk(path, measure_entry, &total);
    return total;
}

static bool remove_entry(const FTSENT *entry, void *user)
{
    (void)user;
    remove(entry->fts_path);
    return true;
}

void disk_remove_tree(const char *path)
{
    walk(path, remove_entry, NULL);
}

char *disk_only_file(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing) {
        return NULL;
    }
    char *path = NULL;
    for (struct dirent *entry; !path && (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            path = text_format("%s/%s", folder, entry->d_name);
        }
    }
    closedir(listing);
    return path;
}

uint64_t disk_file_length(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 ? (uint64_t)facts.st_size : 0;
}
