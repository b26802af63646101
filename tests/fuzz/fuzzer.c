#include "fuzzer.h"

#include "base/file.h"
#include "base/text.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>

static char folder[32];

void require(bool holds)
{
    if (!holds) {
        abort();
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void)
{
    if (!*folder) {
        char name[] = "/tmp/terrain-fuzz-XXXXXX";
        require(mkdtemp(name) && atexit(remove_folder) == 0);
        snprintf(folder, sizeof folder, "%s/", name);
    }
    return folder;
}

char *scratch_write(const char *name, const void *bytes, size_t count)
{
    char *path = text_format("%s%s", scratch_folder(), name);
    require(path && file_write(path, bytes, count, NULL));
    return path;
}

void scratch_remove(char *path)
{
    if (path) {
        remove(path);
    }
    free(path);
}
