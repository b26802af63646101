// OpenCL 1.2, and its failures in words.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "base/error.h"

// True for CL_SUCCESS. Otherwise fails with `action`, the code's name and its likely cause.
bool opencl_check(cl_int code, const char *action, terrain_error **error);
