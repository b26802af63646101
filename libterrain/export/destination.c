#include "export/destination.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static ssize_t pass_on(void *cookie, const char *bytes, size_t count)
{
    destination *self = cookie;
    if (!self->stream) {
        return 0;
    }
    if (self->draft.stream) {
        count = fwrite(bytes, 1, count, self->draft.stream);
    } else if (!self->options->write(self->options->user, bytes, count)) {
        self->stream = NULL;
        errno = ECANCELED;
        return 0;
    }
    self->bytes += count;
    return (ssize_t)count;
}

// Renaming onto a symbolic link would replace the link, and not the file that it names.
static bool open_draft(file_draft *draft, const char *path, terrain_error **error)
{
    struct stat status;
    bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    char *target = is_link ? realpath(path, NULL) : NULL;
    bool ok = file_draft_open(draft, target ? target : path, error);
    free(target);
    return ok;
}

bool destination_open(destination *self, const terrain_export_options *options, const char *path,
                      bool seeks, terrain_error **error)
{
    *self = (destination){.name = path ? path : "the output", .options = options};
    if (path && !open_draft(&self->draft, path, error)) {
        return false;
    }
    if (self->draft.temporary) {
        self->stream = self->draft.stream;
        return true;
    }
    self->passage = fopencookie(self, "w", (cookie_io_functions_t){.write = pass_on});
    if (!self->passage) {
        return fail_no_memory(error);
    }
    self->spool = seeks ? tmpfile() : NULL;
    self->stream = seeks ? self->spool : self->passage;
    return self->stream || fail_writing(error, "a temporary file");
}

static bool copy_spool(destination *self)
{
    if (fseeko(self->spool, 0, SEEK_SET) != 0) {
        return false;
    }
    char block[1 << 15];
    for (size_t count; (count = fread(block, 1, sizeof block, self->spool)) > 0;) {
        if (fwrite(block, 1, count, self->passage) != count) {
            return false;
        }
    }
    return !ferror(self->spool);
}

static bool drain(destination *self)
{
    if (self->passage) {
        return (!self->spool || copy_spool(self)) && fflush(self->passage) == 0 &&
               !ferror(self->passage);
    }
    if (fseeko(self->stream, 0, SEEK_END) != 0) {
        return false;
    }
    self->bytes = (uint64_t)ftello(self->stream);
    return true;
}

bool destination_publish(destination *self, terrain_error **error)
{
    return (drain(self) || fail_writing(error, self->name)) &&
           (!self->draft.stream || file_draft_publish(&self->draft, error));
}

void destination_close(destination *self)
{
    // Without a stream, the passage drops what it still holds.
    self->stream = NULL;
    if (self->passage) {
        fclose(self->passage);
    }
    if (self->spool) {
        fclose(self->spool);
    }
    file_draft_discard(&self->draft);
    *self = (destination){0};
}
