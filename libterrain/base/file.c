#include "base/file.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_too_long(terrain_error **error, const char *path, size_t limit,
                          const char *limit_name)
{
    return fail_at(error, TERRAIN_OVER_LIMIT, (error_place){.file = path},
                   "is longer than the limit of %zu bytes%s", limit, limit_name);
}

static char *read_stream(FILE *stream, const char *path, size_t limit, const char *limit_name,
                         size_t *length, terrain_error **error)
{
    struct stat status;
    size_t expected = fstat(fileno(stream), &status) == 0 ? (size_t)status.st_size : 0;
    bool ok = expected <= limit || fail_too_long(error, path, limit, limit_name);
    LIST_OF(char) text = {0};
    while (ok && (!text.items || !feof(stream))) {
        size_t wanted = (text.count > expected ? text.count : expected) + 4096;
        ok = list_reserve(&text.items, &text.capacity, wanted, 1) || fail_no_memory(error);
        if (ok) {
            text.count += fread(text.items + text.count, 1, text.capacity - text.count - 1, stream);
            text.items[text.count] = '\0';
            ok = (!ferror(stream) || fail_reading(error, path)) &&
                 (text.count <= limit || fail_too_long(error, path, limit, limit_name));
        }
    }
    if (!ok) {
        free(text.items);
        return NULL;
    }
    *length = text.count;
    return text.items;
}

static char *read_file(const char *path, size_t limit, const char *limit_name, size_t *length,
                       terrain_error **error)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        fail_reading(error, path);
        return NULL;
    }
    char *text = read_stream(stream, path, limit, limit_name, length, error);
    fclose(stream);
    return text;
}

char *file_read(const char *path, size_t limit, size_t *length, terrain_error **error)
{
    return read_file(path, limit, "", length, error);
}

char *file_read_source(const char *path, size_t graph_bytes, size_t *length, terrain_error **error)
{
    return read_file(path, graph_bytes, " (graph_bytes)", length, error);
}

bool file_make_parents(const char *path, terrain_error **error)
{
    char *folder = strdup(path);
    if (!folder) {
        return fail_no_memory(error);
    }
    bool ok = true;
    for (char *slash = strchr(folder, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        ok = !*folder || mkdir(folder, 0777) == 0 || errno == EEXIST || fail_writing(error, folder);
        *slash = '/';
    }
    free(folder);
    return ok;
}

// The name is random because mkstemp() would ignore the umask.
static char *temporary_beside(const char *path)
{
    unsigned long long suffix = (unsigned long long)getpid();
    (void)!getentropy(&suffix, sizeof suffix);
    const char *slash = strrchr(path, '/');
    return text_format("%.*s.terrain-%016llx.part", slash ? (int)(slash + 1 - path) : 0, path,
                       suffix);
}

bool file_draft_open(file_draft *draft, const char *path, terrain_error **error)
{
    *draft = (file_draft){0};
    if (!file_make_parents(path, error)) {
        return false;
    }
    struct stat status;
    bool in_place = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    draft->path = strdup(path);
    draft->temporary = in_place ? NULL : temporary_beside(path);
    if (!draft->path || (!in_place && !draft->temporary)) {
        file_draft_discard(draft);
        return fail_no_memory(error);
    }
    draft->stream = in_place ? fopen(path, "wbe") : fopen(draft->temporary, "w+bxe");
    if (!draft->stream) {
        fail_writing(error, path);
        file_draft_discard(draft);
        return false;
    }
    return true;
}

bool file_draft_publish(file_draft *draft, terrain_error **error)
{
    bool ok = !ferror(draft->stream);
    ok = fclose(draft->stream) == 0 && ok;
    draft->stream = NULL;
    ok = (ok && (!draft->temporary || rename(draft->temporary, draft->path) == 0)) ||
         fail_writing(error, draft->path);
    if (ok) {
        free(draft->temporary);
        draft->temporary = NULL;
    }
    file_draft_discard(draft);
    return ok;
}

void file_draft_discard(file_draft *draft)
{
    if (draft->stream) {
        fclose(draft->stream);
    }
    if (draft->temporary) {
        unlink(draft->temporary);
    }
    free(draft->temporary);
    free(draft->path);
    *draft = (file_draft){0};
}

bool file_write(const char *path, const void *bytes, size_t count, terrain_error **error)
{
    file_draft draft;
    if (!file_draft_open(&draft, path, error)) {
        return false;
    }
    if (fwrite(bytes, 1, count, draft.stream) != count) {
        fail_writing(error, path);
        file_draft_discard(&draft);
        return false;
    }
    return file_draft_publish(&draft, error);
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(basename(path), '.');
    return dot && dot[1] ? dot + 1 : NULL;
}
