// Routing through depressions by merging basins, after Jain and others 2024 (FastFlow).
#include "ops/hydrology/drainage.h"

#include "ops/hydrology/walking.h"
#include "ops/sampling.h"

#include <math.h>

enum { HOPS = 16 };

op_argument arg_nearness(window area)
{
    double x = lattice_spacing_x(area.lattice);
    double y = lattice_spacing_y(area.lattice);
    return arg_float4(1 / x, 1 / y, 1 / sqrt(x * x + y * y), 0);
}

double cell_area(window area)
{
    return lattice_spacing_x(area.lattice) * lattice_spacing_y(area.lattice);
}

static void hop(op_call *call, field *pointers, field *spare, int hops)
{
    OP_LAUNCH(call, "hydrology/descend", "hop", weighing(each_cell(pointers->window), 32),
              arg_field(*spare), arg_field(*pointers), arg_int(hops));
    swap_fields(pointers, spare);
}

// Makes each cell point at the end of its path.
static void find_pits(op_call *call, field *pointers)
{
    window area = pointers->window;
    field spare = op_scratch(call, area);
    if (prefers_walking(call)) {
        OP_LAUNCH(call, "hydrology/descend", "hop_in_bands", each_band(call, area),
                  arg_field(*pointers), arg_size(area), arg_int(WALKED_ROWS));
    } else {
        for (int64_t longest = area.columns * area.rows; longest > 1024; longest /= HOPS) {
            hop(call, pointers, &spare, HOPS);
        }
    }
    hop(call, pointers, &spare, INT32_MAX);
    op_drop(call, spare.buffer);
}

// A word for each vector, on a device that has vectors.
static field vector_states(op_call *call, window area)
{
    if (!prefers_walking(call)) {
        return field_constant(area, 0);
    }
    area.columns = divide_up(area.columns, op_device(call)->lanes);
    return op_scratch(call, area);
}

static void merge_basins(op_call *call, field receivers, field basins, field heights, field filled)
{
    window area = heights.window;
    op_grid grid = weighing(each_vector(area), 3);
    field offers = op_scratch(call, area);
    field passes = op_scratch(call, area);
    field links = op_scratch(call, area);
    field parents = op_scratch(call, area);
    field ancestors = op_scratch(call, area);
    // These are needed only while the others are not.
    field spills = offers;
    field names = ancestors;
    field states = vector_states(call, area);
    device_buffer *flag = op_buffer(call, sizeof(int32_t));
    op_clear(call, flag, 1, 0);
    const char *program = "hydrology/merge";
    OP_LAUNCH(call, program, "start_merging", grid, arg_field(states), arg_field(passes),
              arg_field(links));
    // Each round at least halves the number of basins.
    for (int32_t round = 1, unfinished = 0; unfinished == round - 1 && op_is_live(call); round++) {
        OP_LAUNCH(call, program, "offer_passes", grid, arg_field(states), arg_field(offers),
                  arg_field(passes), arg_field(basins), arg_field(heights));
        OP_LAUNCH(call, program, "choose_links", grid, arg_field(states), arg_field(links),
                  arg_field(names), arg_field(offers), arg_field(passes), arg_field(basins),
                  arg_field(heights));
        OP_LAUNCH(call, program, "cross_passes", grid, arg_field(states), arg_field(parents),
                  arg_field(receivers), arg_field(links), arg_field(names), arg_field(offers),
                  arg_field(basins));
        // The many small basins of a flat make long chains in the first round.
        OP_LAUNCH(call, program, "climb_parents", round == 1 ? weighing(grid, 64) : grid,
                  arg_field(states), arg_field(ancestors), arg_field(spills), arg_field(passes),
                  arg_field(links), arg_field(parents), arg_field(basins));
        OP_LAUNCH(call, program, "join_basins", grid, arg_field(states), arg_field(basins),
                  arg_field(filled), arg_buffer(flag), arg_field(ancestors), arg_field(spills),
                  arg_int(round));
        op_read(call, flag, 0, &unfinished, sizeof unfinished);
    }
    DROP_FIELDS(call, offers, passes, links, parents, ancestors, states);
    op_drop(call, flag);
}

field drainage_route(op_call *call, field heights, drainage_options options)
{
    window area = heights.window;
    field receivers = op_scratch(call, area);
    field basins = op_scratch(call, area);
    OP_LAUNCH(call, "hydrology/descend", "descend", weighing(each_vector(area), 4),
              arg_field(receivers), arg_field(basins), arg_field(heights),
              arg_field(options.outlets), arg_nearness(area), arg_int(options.is_random),
              arg_uint(options.seed));
    op_drop(call, options.drops_outlets ? options.outlets.buffer : NULL);
    find_pits(call, &basins);
    field filled = field_constant(area, 0);
    if (options.filled) {
        filled = *options.filled = op_clone(call, heights);
    }
    merge_basins(call, receivers, basins, heights, filled);
    op_drop(call, basins.buffer);
    return receivers;
}
