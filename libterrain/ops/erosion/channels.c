#include "ops/erosion/pyramid.h"

#include <math.h>

// The deepest that a level's streams cut into young land, in cells.
static const double DEEPEST_CUT = 1.5;

field route_level(const erosion *run, erosion_level *level, field surface, field *filled)
{
    op_call *call = run->call;
    op_drop(call, level->water.buffer);
    drainage_options options = {level_outlets(run, level), true, level->seed + 4, filled,
                                .drops_outlets = true};
    field receivers = drainage_route(call, surface, options);
    level->water = drainage_gather(call, receivers, level->rain);
    return receivers;
}

void cut_channels(const erosion *run, erosion_level *level)
{
    op_call *call = run->call;
    window area = level->area;
    op_grid grid = weighing(each_vector(area), 4);
    field surface = level_surface(run, level);
    double share = fmin(level->share, 1);
    field sunk;
    field receivers = route_level(run, level, surface, &sunk);
    field relief = level_sample(run, level, run->relief, OP_LINEAR);
    OP_LAUNCH(call, "erosion/channels", "sink_rivers", grid, arg_field(sunk), arg_field(surface),
              arg_field(level->heights), arg_field(level->cover), arg_field(level->ground),
              arg_field(level->water), arg_field(level->rain), arg_field(relief),
              arg_field(level->strength), arg_field(level->hardness),
              arg_float(share * level_cell(run, level)),
              arg_float(DEEPEST_CUT * share * cell_side(area)), arg_float(run->sea));
    field beds = drainage_breach(call, receivers, sunk);
    OP_LAUNCH(call, "erosion/channels", "slope_banks", grid, arg_field(level->heights),
              arg_field(level->cover), arg_field(surface), arg_field(beds),
              arg_field(level->ground), arg_float(run->sea));
    DROP_FIELDS(call, surface, receivers, sunk, relief, beds);
}
