// The part of the world that `erode` works on: the circle of `within` metres `around` a place. An
// open world is solved only on the square that holds it.
#pragma once

#include "ops/call.h"
#include "ops/node.h"

#define CIRCLE_SETTINGS                                                                            \
    {"around", OP_POSITION, "m", .initial_json = "[0, 0]", .help = "The middle of `within`."},     \
    {                                                                                              \
        "within", OP_NUMBER, "m", 0, 1e8,                                                          \
            .help = "Erodes only this far from `around`, and fades out over the last eighth; 0 "   \
                    "erodes everything. A flat world that does not wrap then pays for that part "  \
                    "alone."                                                                       \
    }

bool has_circle(const node *self);
// The world's edges, or those of the circle's square where they are nearer.
bounds circle_bounds(const node *self, const world *place);
// The part of one of the world's grids that holds the circle. It is never empty.
window circle_part(const node *self, const world *place, window whole);
// Changes `values`, on the call's samples, so that they reach `outside` at the circle's rim.
void fade_to_rim(op_call *call, field values, field outside);
