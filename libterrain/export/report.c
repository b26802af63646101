#include "export/report.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>

json_t *report_add_file(json_t *files, const char *path, const char *format, const char *media_type,
                        uint64_t bytes, terrain_error **error)
{
    // A path that is not UTF-8 is left out.
    json_t *entry = json_pack("{so* so* ss ss sI}", "path", json_string(path), "file",
                              json_string(path ? basename(path) : NULL), "format", format,
                              "media_type", media_type, "bytes", (json_int_t)bytes);
    if (json_array_append_new(files, entry) != 0) {
        fail_no_memory(error);
        return NULL;
    }
    return entry;
}

bool report_write_text(json_t *files, const char *path, const char *format, const char *media_type,
                       char *text, terrain_error **error)
{
    bool ok = path && text
                  ? file_write(path, text, strlen(text), error) &&
                        report_add_file(files, path, format, media_type, strlen(text), error)
                  : fail_no_memory(error);
    free(text);
    return ok;
}
