// Erosion of bounded reach, coarse to fine. Level n has cells of 2^n metres, the same for every
// request, and is a stage of its own. No level knows how many follow, so a distant chunk shows the
// valleys of a near one.
#include "ops/erosion/amplify.h"

#include "base/maths.h"
#include "ops/sampling.h"

#include <math.h>

#define PROGRAM "erosion/amplify_levels"

enum {
    CELLS_PER_VALLEY = 8,
    // Level 0's stage, so that the finest level's is above 0.
    STAGE_OF_METRES = 16,
    // A request this many levels coarser than the coarsest cannot show its valleys.
    INVISIBLE_LEVELS = 3,
    // Each of the first levels cuts less than the last. Valleys that are kept stand for some.
    FADING_LEVELS = 7,
    KEPT_LEVELS = 2,
};

// The results of a level: the input, no lower than the sea; the rock's height above that; the cells
// that drain through each; and the top of the sediment.
enum { GROUND, CHANGE, WATER, PLAIN, RESULTS };

static const double FADING = 0.82;
// A level serves a spacing this much finer than its own.
static const double STRETCH = 1.26;
static const double ROOT_TWO = 1.4142135623730951;

static const op_setting settings[] = {
    OP_INPUT("Heights to erode."),
    {"strength", OP_FIELD, .min = 0, .max = 4, .initial = 1,
     .help = "0 changes nothing, 0.3 weathers the input, 1 cuts mature valleys, and more cuts "
             "deeper."},
    {"valley_size", OP_NUMBER, "m", 0.1, 1e6, 2000,
     .help = "About how far apart the largest new valleys lie. After `erode` or on a DEM, take "
             "about four of its cells."},
    {"keep_valleys", OP_BOOLEAN,
     .help =
         "For a DEM or eroded land: keeps its valleys and lakes, and only adds smaller valleys."},
    {"flow", OP_FIELD, "m2", .optional = true,
     .help = "The input's rivers, from `erode` or `flow`, which then cut on at finer scales. It "
             "implies `keep_valleys`."},
    {"detail", OP_NUMBER, "m", 0, 1e6,
     .help = "The finest spacing to erode at; 0 goes down to that of the samples."},
    {"deposition", OP_FIELD, .min = 0, .max = 1, .initial = 0.5,
     .help = "How much sediment stays: 0 leaves V-shaped valleys, 1 buries them in broad plains."},
    {"talus_angle", OP_NUMBER, "degrees", 10, 85, 42,
     .help = "The steepest slope that ordinary rock holds."},
    {"roughness", OP_NUMBER, .min = 0, .max = 3, .initial = 1,
     .help = "Low values give straight, even gullies, and high ones crooked gullies and crags."},
    {"hardness", OP_FIELD, .min = 0, .max = 1, .initial = 0.5,
     .help = "Rock of 1 wears four times slower than rock of 0.5, and stands twice as steep."},
    {"sea_level", OP_NUMBER, "m", .optional = true,
     .help = "Rivers end at this height, and ground below it stays as it is. Without it there is "
             "no sea."},
    OP_MASK,
    OP_OWN_SEED,
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "The eroded heights."},
    {"flow", OP_FIELD, "m2", .help = "Roughly the area that drains through each place.",
     .interpolation = OP_LINEAR},
    {"wear", OP_FIELD, "m", .help = "The depth of rock that was removed.",
     .interpolation = OP_LINEAR},
    {"sediment", OP_FIELD, "m", .help = "The depth of sediment on valley floors.",
     .interpolation = OP_LINEAR},
};

static bool keeps_valleys(const op_call *call)
{
    return op_integer(call, "keep_valleys") || op_is_linked(call, "flow");
}

// If the input keeps its valleys, one more level on top holds them and wears nothing.
static int coarsest_level(const op_call *call)
{
    return level_at_most(ROOT_TWO * op_number(call, "valley_size") / CELLS_PER_VALLEY) +
           keeps_valleys(call);
}

static double sea_level(const op_call *call)
{
    return op_number_or(call, "sea_level", -INFINITY);
}

// Starts a level whose steps reach `reach` cells, with the ground as its heights.
static bounded_level open_level(op_call *call, int number, int reach)
{
    window area = window_grow(call->domain.window, reach, reach);
    int depth = coarsest_level(call) - number + (keeps_valleys(call) ? KEPT_LEVELS : 0);
    bounded_level level = {call, pow_portable(FADING, (double)lesser(depth, FADING_LEVELS)),
                           call->node->seed + 0x9e3779b9U * (uint32_t)number, ldexp(1, number),
                           sea_level(call)};
    level.strength = op_input_on(call, "strength", area);
    level.heights = op_scratch(call, area);
    OP_LAUNCH(call, PROGRAM, "flood_ground", each_vector(area), arg_field(level.heights),
              arg_field(op_input_on(call, "input", area)), arg_float(level.sea));
    return level;
}

// A result may stay in the cache, so the ground leaves its wide margin behind.
static void close_level(const bounded_level *level, field ground, field plain)
{
    op_call *call = level->call;
    window area = call->domain.window;
    field change = op_scratch(call, area);
    OP_LAUNCH(call, PROGRAM, "measure_change", each_vector(area), arg_field(change),
              arg_part(level->heights, area), arg_part(ground, area), arg_float(level->sea));
    op_give_result(call, GROUND, op_clone(call, field_crop(ground, area)));
    op_give_result(call, CHANGE, change);
    op_give_result(call, WATER, level->water);
    op_give_result(call, PLAIN, plain);
}

static void run_with_trunks(op_call *call, int number)
{
    int reach = TRUNKS_REACH + WEAR_REACH + PLAIN_REACH;
    bounded_level level = open_level(call, number, reach);
    field ground = level.heights;
    field floors = bounded_trunks(&level);
    bounded_wear(&level);
    close_level(&level, ground, bounded_plain(&level, floors));
}

static void run_with_own_valleys(op_call *call, int number)
{
    bounded_level level = open_level(call, number, PLAIN_REACH);
    window area = call->domain.window;
    level.water = op_scratch(call, area);
    OP_LAUNCH(call, PROGRAM, "inherit_water", each_vector(area), arg_field(level.water),
              arg_setting(call, "flow"), arg_float(level.cell * level.cell));
    close_level(&level, level.heights, bounded_plain(&level, field_constant(area, -INFINITY)));
}

// A result of the level above, interpolated on `area`.
static field from_above(op_call *call, int result, window area)
{
    window coarse = {lattice_of_level(call->stage + 1 - STAGE_OF_METRES),
                     divide_down(area.column, 2), divide_down(area.row, 2)};
    coarse.columns = divide_up(area.column + area.columns, 2) - coarse.column;
    coarse.rows = divide_up(area.row + area.rows, 2) - coarse.row;
    field source = op_stage_in_blocks(call, call->stage + 1, result, window_grow(coarse, 2, 2));
    field fine = op_scratch(call, (window){area.lattice, 2 * coarse.column, 2 * coarse.row,
                                           2 * coarse.columns, 2 * coarse.rows});
    OP_LAUNCH(call, PROGRAM, "split_cells", weighing(each_vector(coarse), 6), arg_field(fine),
              arg_field(source), arg_int(result != GROUND));
    return field_crop(fine, area);
}

static void run_finer(op_call *call, int number)
{
    bounded_level level = open_level(call, number, WEAR_REACH);
    field ground = level.heights;
    window area = ground.window;
    field coarse_change = from_above(call, CHANGE, window_grow(area, 1, 1));
    field coarse_ground = from_above(call, GROUND, window_grow(area, 1, 1));
    level.heights = op_scratch(call, area);
    OP_LAUNCH(call, PROGRAM, "refine_heights", weighing(each_vector(area), 6),
              arg_field(level.heights), arg_field(coarse_change), arg_field(coarse_ground),
              arg_field(ground), arg_field(level.strength), arg_float(level.cell),
              arg_float(op_number(call, "roughness") * (0.8 + 1.2 * level.vigour)),
              arg_float(level.sea), arg_corner(area), arg_uint(level.seed));
    op_drop(call, coarse_change.buffer);
    op_drop(call, coarse_ground.buffer);
    level.water = from_above(call, WATER, area);
    bounded_wear(&level);
    close_level(&level, ground, from_above(call, PLAIN, call->domain.window));
}

// A result of a level at the request's samples.
static field sampled(op_call *call, int number, int result)
{
    window area = call->domain.window;
    window cells = window_covering(lattice_of_level(number), window_bounds(area), 1);
    int stage = number + STAGE_OF_METRES;
    // A chunk about as large as a block is cheaper alone than from the blocks that it overlaps.
    bool is_small = 3 * greater(cells.columns, cells.rows) < 2 * op_block_side(call);
    field samples = is_small ? op_stage_in_blocks(call, stage, result, cells)
                             : op_stage(call, stage, result, cells);
    return op_resample(call, samples, result == WATER ? OP_LINEAR : OP_CUBIC);
}

static void run_ports(op_call *call)
{
    window area = call->domain.window;
    double spacing = sqrt(lattice_spacing_x(area.lattice) * lattice_spacing_y(area.lattice));
    int own = level_at_most(STRETCH * spacing);
    int wanted = level_at_most(STRETCH * fmax(spacing, op_number(call, "detail")));
    int number = (int)lesser(wanted, coarsest_level(call));
    bool is_visible = own < coarsest_level(call) + INVISIBLE_LEVELS;
    field results[RESULTS];
    for (int i = 0; i < RESULTS; i++) {
        bool is_needed = is_visible && (i != WATER || op_wants(call, "flow"));
        results[i] = is_needed ? sampled(call, number, i) : field_constant(area, NAN);
    }
    field input = op_input(call, "input");
    OP_LAUNCH(call, PROGRAM, "amplified", weighing(each_vector(area), 2),
              arg_field(op_output(call, "output")), arg_field(op_output(call, "wear")),
              arg_field(op_output(call, "sediment")), arg_field(input), arg_field(results[CHANGE]),
              arg_field(results[GROUND]), arg_field(results[PLAIN]), arg_setting(call, "strength"),
              arg_setting(call, "mask"), arg_float(number <= own), arg_float(sea_level(call)));
    if (op_wants(call, "flow")) {
        OP_LAUNCH(call, PROGRAM, "amplified_flow", each_vector(area),
                  arg_field(op_output(call, "flow")), arg_field(results[WATER]),
                  arg_setting(call, "flow"), arg_field(input), arg_float(ldexp(1, 2 * number)));
    }
}

static void amplify_run(op_call *call)
{
    int number = call->stage - STAGE_OF_METRES;
    if (call->stage == 0) {
        run_ports(call);
    } else if (number < coarsest_level(call)) {
        run_finer(call, number);
    } else if (keeps_valleys(call)) {
        run_with_own_valleys(call, number);
    } else {
        run_with_trunks(call, number);
    }
}

const op op_amplify = {
    .name = "amplify",
    .summary = "Carves branching valleys with bounded reach: for endless and huge worlds, and to "
               "add detail to a DEM.",
    .reach = OP_LOCAL,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .run = amplify_run,
    .sample =
        "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 2000, \"amplitude\": 300},"
        " \"sample\": {\"op\": \"amplify\", \"input\": \"@hills\", \"valley_size\": 1000}}}",
};
