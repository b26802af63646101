// Drawing terrain as a lit block in perspective.
#pragma once

#include "eval/evaluation.h"

enum { SCENERY_COLUMNS = 1280, SCENERY_ROWS = 720 };

// The sea level of a dry world.
#define SCENERY_NO_SEA (-1e9)

typedef struct {
    // Without a node for its colours, the ground is clay.
    node_link heights, colors;
    double sea_level;
    // What the colours already show: the sea, and sunlight from the north-west, from 0 to 1.
    bool paints_sea;
    double painted_light;
} scenery;

// Returns rows of sRGB and alpha for pages_free(), or NULL.
float *scenery_draw(evaluation *source, const scenery *subject, window area, terrain_error **error);
