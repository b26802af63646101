// The programs under kernels/, embedded by the build with their includes expanded.
#pragma once

typedef struct {
    // The file's path under kernels/, without ".cl".
    const char *name;
    const char *text;
} kernel_source;

// Ends with a NULL name.
extern const kernel_source kernel_sources[];
