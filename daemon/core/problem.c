#include "core/problem.h"

#include <errno.h>
#include <microhttpd.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool store(json_t **problem, int status, const char *detail, json_t *errors)
{
    if (*problem) {
        json_decref(errors);
        return false;
    }
    if (!errors) {
        errors = json_pack("[{so}]", "message", json_text(detail));
    }
    *problem = json_pack("{ss si so so}", "title", MHD_get_reason_phrase_for(status), "status",
                         status, "detail", json_text(detail), "errors", errors);
    return false;
}

bool problem_set(json_t **problem, int status, const char *format, ...)
{
    char detail[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    return store(problem, status, detail, NULL);
}

static int http_status(terrain_status status)
{
    switch (status) {
    case TERRAIN_BAD_INPUT:
        return 400;
    case TERRAIN_OVER_LIMIT:
        return 413;
    case TERRAIN_NO_MEMORY:
    case TERRAIN_CANCELLED:
        return 503;
    case TERRAIN_DISK_FULL:
        return 507;
    default:
        return 500;
    }
}

bool problem_from_library(json_t **problem, terrain_error *error)
{
    store(problem, http_status(terrain_error_status(error)), terrain_error_message(error),
          json_from_library(terrain_error_json(error)));
    terrain_error_free(error);
    return false;
}

bool problem_from_disk(json_t **problem)
{
    bool full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    return problem_set(problem, full ? 507 : 500, "cannot use the data folder: %s",
                       strerror(errno));
}

int problem_status(const json_t *problem)
{
    return (int)json_integer_value(json_object_get(problem, "status"));
}
