// What a solution gives beyond the ground that was solved. Interpolation repeats its outermost
// samples for ever, which would rule the land with streaks. But a filter near the edge must find no
// wall there, so they are repeated a little way, and then give way to something that has no grain.
#pragma once

#include "ops/arguments.h"
#include "ops/solution.h"

// `samples` within the world, and `outside` beyond its edges.
field op_within_world(op_call *call, field samples, field outside);
// The same, but `samples` go on a little way and then fade into `outside`.
field op_faded_beyond_world(op_call *call, field samples, field outside);
// Whether a sample of the call may lie past one of these edges that does not wrap.
bool op_reaches_past(const op_call *call, bounds edges);

// Where an erosion fades out, the land dams its rivers or drops away from them. So an operator that
// follows those rivers reads such an input as a survey, which ends with the world. For `load`: the
// first node behind a setting that fades out so, or NULL.
bool find_fading_input(const node *self, const char *setting, const world *place,
                       const node **found, terrain_error **error);
// On any window of a flat world.
field op_void_beyond_world(op_call *call, field samples);

// For a field in slot 0 that has nothing to fade into. This is a `derive`, which keeps a coarse
// field round it that gets smoother with distance, and ends level at the median of its rim.
void op_derive_surround(op_call *call, const solution *solved);
// That field at the call's samples, fading into its surround.
field op_resample_surrounded(op_call *call, const solution *from, op_interpolation method);

// Distances that were solved on `area`, made to grow beyond it. `at` are positions in its plane.
field op_extend_distances(op_call *call, field distances, positions_argument at, window area);
