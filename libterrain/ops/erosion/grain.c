#include "ops/erosion/grain.h"

#include "base/maths.h"
#include "launchers/erosion/change.h"
#include "ops/beyond.h"
#include "ops/filters/smoothing.h"
#include "ops/sampling.h"
#include "ops/seams.h"
#include "ops/sheet.h"
#include "ops/solution.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// In cells: the farthest that a bridge reaches to either side of a void.
enum { BRIDGE_REACH = 8 };
enum { SUMMED_ROWS = 64, LOST_SLOT = SOLUTION_SLOTS - 1 };

window grain_window(const world *place, double cell, int usual_count)
{
    if (place->planet) {
        cell = cell > 0 ? cell : 2 * PI * place->planet->radius / usual_count;
        cell = fmin(fmax(cell, FINEST_SPACING), COARSEST_SPACING);
        return sheet_window(place, cell, cell);
    }
    bounds edges = place->bounds;
    coordinate width = edges.east - edges.west;
    coordinate height = edges.north - edges.south;
    cell = cell > 0 ? cell : coordinate_to_metres(greater(width, height)) / usual_count;
    coordinate step = coordinate_from_metres(fmin(fmax(cell, FINEST_SPACING), COARSEST_SPACING));
    int64_t columns = greater((width + step / 2) / step, 1);
    int64_t rows = greater((height + step / 2) / step, 1);
    lattice grid = {edges.west + width / columns / 2, edges.north - height / rows / 2,
                    width / columns, height / rows};
    return world_is_closed(place)
               ? sheet_window(place, lattice_spacing_x(grid), lattice_spacing_y(grid))
               : (window){grid, 0, 0, columns, rows};
}

static field bridge_tile(op_call *call, window area, const void *unused)
{
    (void)unused;
    field bridged = op_scratch(call, area);
    launch_bridge_voids(call, each_vector(area), bridged,
                        op_input_on(call, "input", window_grow(area, BRIDGE_REACH, BRIDGE_REACH)),
                        arg_int(BRIDGE_REACH));
    return bridged;
}

field bridged_input(op_call *call, window area)
{
    return seams_by_tile(call, area, bridge_tile, NULL);
}

static field smooth_tile(op_call *call, window area, const void *radius)
{
    return smoothed_input(call, "input", area, *(const double *)radius);
}

field smoothed_ground(op_call *call, window area, double radius)
{
    return seams_by_tile(call, area, smooth_tile, &radius);
}

field grain_result(op_call *call, int slot, op_interpolation method)
{
    return op_resample(call, op_solution(call)->fields[slot], method);
}

field fading_out(op_call *call, field effect)
{
    return op_faded_beyond_world(call, effect, field_constant(call->domain.window, 0));
}

void give_change(op_call *call, field change)
{
    launch_apply_change(call, each_vector(call->domain.window), op_output(call, "output"),
                        op_output(call, "wear"), op_output(call, "sediment"),
                        op_input(call, "input"), change, op_input(call, "mask"));
}

void give_layer(op_call *call, const char *depth, field laid, field lying)
{
    launch_apply_layer(call, each_vector(call->domain.window), op_output(call, "output"),
                       op_output(call, depth), op_output(call, "wear"), op_output(call, "sediment"),
                       op_input(call, "input"), laid, lying, op_input(call, "mask"));
}

double mean_of(op_call *call, field samples)
{
    window area = samples.window, bands = area;
    bands.rows = divide_up(area.rows, SUMMED_ROWS);
    op_scope scope = op_scope_begin(call);
    field sums = op_scratch(call, bands);
    launch_sum_bands(call, ((op_grid){area.columns, area.rows, 0, SUMMED_ROWS, 1}), sums,
                     seams_weighed(call, samples), arg_int(SUMMED_ROWS));
    size_t count = (size_t)(bands.columns * bands.rows);
    float *values = calloc(count, sizeof *values);
    double total = 0;
    if (!values) {
        fail_no_memory(op_error(call));
    } else if (op_read_field(call, sums, values)) {
        for (size_t i = 0; i < count; i++) {
            total += values[i];
        }
    }
    free(values);
    op_scope_end(scope);
    return total / seams_world_cells(call, area);
}

void keep_number(op_call *call, int slot, double value)
{
    double *kept = malloc(sizeof *kept);
    if (kept) {
        *kept = value;
    }
    op_keep_data(call, slot, kept, sizeof *kept);
}

double kept_number(const op_call *call, int slot)
{
    double value = 0;
    solution_data kept = op_solution(call)->data[slot];
    if (kept.size == sizeof value) {
        memcpy(&value, kept.bytes, sizeof value);
    }
    return value;
}

void keep_lost(op_call *call, double depth)
{
    keep_number(call, LOST_SLOT, depth);
}

void give_lost(op_call *call)
{
    field lost = op_output(call, "lost");
    if (op_wants(call, "lost")) {
        op_copy(call, lost, field_constant(lost.window, (float)kept_number(call, LOST_SLOT)));
    }
}

float2_argument arg_downwind(double bearing)
{
    return arg_float2(-sin_degrees(bearing), cos_degrees(bearing));
}
