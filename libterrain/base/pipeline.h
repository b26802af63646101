// Work that all cores make in pieces, and that the calling thread takes in order meanwhile.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t count;
    // Piece `index` has slot `index % slots` to itself, from its making until it is taken.
    size_t slots;
    void (*make)(void *shared, size_t index);
    // Returning false stops the work.
    bool (*take)(void *shared, size_t index);
    void *shared;
} pipeline;

// Enough slots to keep every core busy, and the most that a pipeline may have.
size_t pipeline_slots(void);
// Whether all pieces were taken.
bool pipeline_run(pipeline work);
