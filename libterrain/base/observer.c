#include "base/observer.h"

#include "base/text.h"

#include <stdlib.h>

bool observer_progress(const terrain_observer *observer, const char *activity, double fraction,
                       terrain_error **error)
{
    if (!observer || !observer->progress ||
        observer->progress(observer->user, activity, fraction)) {
        return true;
    }
    return fail_cancelled(error);
}

void observer_warn(const terrain_observer *observer, const char *format, ...)
{
    if (!observer || !observer->warning) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    char *message = text_format_list(format, arguments);
    va_end(arguments);
    if (message) {
        observer->warning(observer->user, message);
    }
    free(message);
}
