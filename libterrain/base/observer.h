// Reporting to a caller's observer, which may be NULL.
#pragma once

#include "base/error.h"

// Fails with TERRAIN_CANCELLED if the caller wants to stop.
bool observer_progress(const terrain_observer *observer, const char *activity, double fraction,
                       terrain_error **error);
void observer_warn(const terrain_observer *observer, const char *format, ...) PRINTF_LIKE(2);
