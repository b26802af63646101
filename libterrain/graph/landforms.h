// The built-in subgraphs: the files of landforms/, embedded by the build.
#pragma once

typedef struct {
    const char *name, *json;
} landform;

// By name; ends with a NULL `name`.
extern const landform landforms[];
