// Noticing that a graph, or a file that it reads, was saved.
#pragma once

#include <terrain/terrain.h>

#include <jansson.h>

// A watch is a JSON object from each path to what the file looked like when it was added.
void watch_add(json_t *watch, const char *path);
void watch_add_files_of(json_t *watch, const terrain_graph *graph);

// Waits for a change, and for the writing to end. False if a signal came first.
bool watch_wait(json_t *watch);
