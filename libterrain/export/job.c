#include "export/job.h"

#include "base/text.h"

#include <stdlib.h>

const char *job_text(export_job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    va_end(arguments);
    const char *kept = text ? arena_strdup(&job->strings, text) : NULL;
    free(text);
    return kept;
}
