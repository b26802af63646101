// OpenCL 1.2, and its failures in words.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_icd.h>

#include "base/error.h"

// True for CL_SUCCESS. Otherwise fails with `action`, the code's name and its likely cause.
bool opencl_check(cl_int code, const char *action, terrain_error **error);

// Makes a driver's words safe for a terminal and for JSON, in place: ASCII, at most `limit` bytes,
// and no space at the end.
char *driver_text(char *text, size_t limit);

// Waits for the command that `enqueued` reports on, and releases its event. On PoCL 3.1, clFinish
// and blocking transfers wait for an empty queue instead, which other threads can put off for ever.
cl_int opencl_await(cl_int enqueued, const cl_event *done);
