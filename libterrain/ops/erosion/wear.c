#include "ops/erosion/pyramid.h"

#include "base/maths.h"
#include "kernels/erosion/lib/restore.h"

#include <math.h>

enum { STEPS = 24, STEPS_PER_LIFT = 4 };

// A level's whole erosion, in cells of retreat for a stream that drains one cell.
static const double RETREAT = 0.6;
// Real slopes are smoother at small scales, so each of the first levels cuts less than the last.
static const double FADING = 0.87;
enum { FADING_LEVELS = 6 };

// One over the length of each kind of link, in cells, and then a step that is stable for them.
static op_argument arg_cell_nearness(window area)
{
    double x = lattice_spacing_x(area.lattice);
    double y = lattice_spacing_y(area.lattice);
    double cell = sqrt(x * y);
    return arg_float4(cell / x, cell / y, cell / sqrt(x * x + y * y), fmin(x, y) / cell);
}

static void restore(const erosion *run, const erosion_level *level, field target)
{
    op_call *call = run->call;
    window blocks = level->area;
    blocks.rows = divide_up(blocks.rows, BLOCK);
    field sums = op_scratch(call, blocks);
    field smooth = op_scratch(call, blocks);
    OP_LAUNCH(call, "erosion/restore", "sum_columns", weighing(each_vector(blocks), BLOCK),
              arg_field(sums), arg_field(target), arg_field(level->heights),
              arg_int((int32_t)level->area.rows));
    OP_LAUNCH(call, "erosion/restore", "smooth_rows",
              ((op_grid){blocks.columns, blocks.rows, BLOCK, 1, 4}), arg_field(smooth),
              arg_field(sums));
    OP_LAUNCH(call, "erosion/restore", "lift", each_vector(level->area), arg_field(level->heights),
              arg_field(smooth), arg_field(level->ground), arg_field(level->water),
              arg_float(run->sea));
    DROP_FIELDS(call, sums, smooth);
}

void wear_level(const erosion *run, erosion_level *level, field target, field gullies)
{
    op_call *call = run->call;
    window area = level->area;
    op_grid grid = weighing(each_vector(area), 4);
    double retreat = RETREAT * pow_portable(FADING, (double)lesser(level->depth, FADING_LEVELS));
    field erodibility = op_scratch(call, area);
    field steepest = op_scratch(call, area);
    field shares = op_scratch(call, area);
    field worn = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/levels", "weigh_rock", grid, arg_field(erodibility),
              arg_field(steepest), arg_field(level->strength), arg_field(level->hardness),
              arg_field(gullies), arg_float(retreat / STEPS), arg_float(run->talus),
              arg_uint(level->seed));
    for (int step = 1; step <= STEPS; step++) {
        OP_LAUNCH(call, "erosion/wear", "share_water", grid, arg_field(shares),
                  arg_field(level->heights), arg_field(level->water), arg_cell_nearness(area));
        OP_LAUNCH(call, "erosion/wear", "wear", grid, arg_field(worn), arg_field(level->water),
                  arg_field(level->heights), arg_field(shares), arg_field(level->rain),
                  arg_field(erodibility), arg_field(steepest), arg_cell_nearness(area),
                  arg_float(cell_side(area)));
        swap_fields(&level->heights, &worn);
        if (step % STEPS_PER_LIFT == 0) {
            restore(run, level, target);
        }
    }
    DROP_FIELDS(call, erodibility, steepest, shares, worn);
}
