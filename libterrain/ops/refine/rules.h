// How a level of `refine` divides its work between a network and the weather.
#pragma once

#include "ops/launch.h"
#include "ops/refine/start.h"
#include "ops/refine/weights.h"

// kernels/refine/lib/level.cl tells one from the other.
typedef struct {
    double hills, mountains;
} by_relief;

typedef struct {
    double soil, rock;
} by_cover;

typedef struct {
    network net;
    uint32_t seed;
    // It has no network if it takes its relief from an erosion, or lies far below the surveys.
    bool follows_input, runs_network;
    // Both multiply its details. Nearly level soil has a share of its own.
    by_relief gain;
    by_cover share;
    double plain_share;

    // The cells by which a slope retreats in a step of wear, where water neither gathers nor parts,
    // and the share of that which is left undone, so that only the streams cut.
    by_relief retreat, spared;
    // From 0 to 1: how far the water starts from scattered springs, whose streams cut rills.
    double springs;
    // Bends below this share of the steepness are smoothed away on mountains.
    double faint_bends;

    // Heights, over the cell and the slope. Level ground has the bumps of `least_bumpy_slope`.
    by_cover bumps, ledges;
    double least_bumpy_slope;
    // In cells.
    double bed_thickness;
} level_rules;

// For a level from 1 on. `file` is NULL for the built-in weights.
level_rules rules_of_level(const unsigned char *file, const refine_start *start, int level,
                           uint32_t node_seed);

// The networks take cells to be squares of this side, in metres.
double mean_spacing(lattice grid);

// The window's first cell modulo 2^32, which noise is drawn from.
int2_argument arg_corner(window area);
