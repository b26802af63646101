#include "device/store.h"

#include "base/file.h"
#include "base/text.h"
#include "device/host.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LARGEST_ENTRY = 1 << 28, FAILURE_SECONDS = 3600 };

char *store_folder(const char *chosen)
{
    const char *own = chosen && *chosen ? chosen : host_variable("TERRAIN_CACHE_DIR");
    if (own) {
        return strdup(own);
    }
    if (host_variable("XDG_CACHE_HOME")) {
        return text_format("%s/terrain", host_variable("XDG_CACHE_HOME"));
    }
    return host_variable("HOME") ? text_format("%s/.cache/terrain", host_variable("HOME")) : NULL;
}

static char *entry_path(const char *folder, const char *kind, hash key)
{
    return folder ? text_format("%s/%s/%s", folder, kind, hash_to_hex(key).text) : NULL;
}

void *store_read(const char *folder, const char *kind, hash key, size_t *size)
{
    char *path = entry_path(folder, kind, key);
    size_t length = 0;
    char *bytes = path ? file_read(path, LARGEST_ENTRY, &length, NULL) : NULL;
    free(path);
    if (bytes && length >= sizeof(hash)) {
        *size = length - sizeof(hash);
        hash checksum = hash_add(key, bytes, *size);
        if (memcmp(&checksum, bytes + *size, sizeof checksum) == 0) {
            return bytes;
        }
    }
    free(bytes);
    return NULL;
}

bool store_write(const char *folder, const char *kind, hash key, const void *bytes, size_t size)
{
    char *path = entry_path(folder, kind, key);
    file_draft draft;
    bool ok = path && file_draft_open(&draft, path, NULL);
    free(path);
    if (!ok) {
        return false;
    }
    hash checksum = hash_add(key, bytes, size);
    fwrite(bytes, 1, size, draft.stream);
    fwrite(&checksum, sizeof checksum, 1, draft.stream);
    return file_draft_publish(&draft, NULL);
}

bool failure_is_recent(int64_t then)
{
    int64_t age = time(NULL) - then;
    return age >= 0 && age < FAILURE_SECONDS;
}
