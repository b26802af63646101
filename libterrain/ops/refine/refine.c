// The detail of real land, from networks that were trained on surveys. Level 0 holds the input's
// means, and each further level halves the cells of the last and is a stage of its own. No level
// knows how many follow, so a coarse build shows the means of a fine one.
#include "base/observer.h"
#include "launchers/refine/floors.h"
#include "launchers/refine/ground.h"
#include "launchers/refine/weathering.h"
#include "ops/beyond.h"
#include "ops/refine/doubling.h"
#include "ops/refine/start.h"
#include "ops/refine/weathering.h"
#include "ops/sampling.h"

#include <math.h>
#include <stdlib.h>

enum {
    // Level 0's stage. Those of finer levels count down from it.
    FIRST_STAGE = 24,
    // A cell of level 0 is the mean of this many samples of the input each way.
    SAMPLES_PER_CELL = 4,
    // The ground is continued this many cells into voids, so that it has no frame.
    CELLS_INTO_VOIDS = 4,
    // The cells that are taken to drain through each of level 0.
    FIRST_WATER = 2,
    // The margin of find_broad_slopes().
    BROAD_REACH = 3,
    // Finer levels only follow the flats that coarser ones found. A smooth summit is level to the
    // last bit from close by, and the land could not bend to meet so small a flat anyway.
    LAST_LEVEL_OF_FLATS = 3,
    // How far held ground moves its neighbours, in cells.
    HELD_REACH = 2,
    // Finer levels keep only the gentle part of a floor, since the input may have no finer slopes.
    LAST_LEVEL_OF_BANKS = 3,
};

// The results of a level. NEAR_HELD is above 0 beside ground that stays as it is. Level 0 has WHOLE
// in its place, which is 0 beside voids: there interpolation makes flats that nobody drew. It
// also says where valley floors lie, in place of WATER, unless it is a raster, which has none
// within its cells.
enum { HEIGHTS, BROAD_SLOPES, NEAR_HELD, WHOLE = NEAR_HELD, WATER, BOTTOMS = WATER, FLOOR_HEIGHTS };

// A level serves a spacing this much finer than its own.
static const double STRETCH = 1.2;
// In metres. Smaller cells would add less than the last bits of a height.
static const double FINEST_CELL = 0.1;
// A floor rises by at most this share of a cell above the lowest ground near it.
static const double HIGHEST_FLOOR = 0.03;
// The slopes of a floor with its banks, and of its gentle part.
static const double STEEPEST_BANK = 1, STEEPEST_FLOOR = 0.08;

typedef struct {
    refine_start start;
    // NULL for the built-in weights.
    unsigned char *weights;
    // An erosion whose floors end with the world, or NULL.
    const node *fading;
} refinement;

#define STYLES OP_CHOICES("auto", "glaciated", "steep", "dry", "rolling")

static const op_setting settings[] = {
    OP_INPUT("Heights: a DEM, or the result of `erode` or `amplify`. Others are eroded first."),
    {"style", OP_CHOICE, STYLES,
     .help = "The kind of land: ice-worn, steep and river-cut, dry and folded, or rolling. auto "
             "judges each place by its shape."},
    {"blend_style", OP_CHOICE, STYLES, .help = "A second style, for `blend`."},
    {"blend", OP_FIELD, .min = 0, .max = 1, .help = "0 gives `style`, and 1 `blend_style`."},
    {"strength", OP_FIELD, .min = 0, .max = 2, .initial = 1,
     .help = "Multiplies the change: 0 gives the input, and 1 the relief of real land."},
    {"cell", OP_NUMBER, "m", 1, 1e5, 512, .optional = true,
     .help = "Where it takes over: the mean height of each cell of this size stays, as do valley "
             "floors, and most finer detail is new. Without it, an import's own cell, or else at "
             "most 1,500 m."},
    {"sea_level", OP_NUMBER, "m", .optional = true,
     .help = "Ground at or below this height stays as it is, and land stays above it. Without it, "
             "that of the input's erosion, or 0 for an import."},
    {"eroded", OP_FIELD, "m", .optional = true,
     .help = "The input with valleys, to take the means and floors from. Without it, the input "
             "itself if it "
             "has some, and otherwise the input after `erode`, or `amplify` in an endless world."},
    {"weights", OP_FILE, .optional = true,
     .help = "A style of your own, from training/train.py. Without it, the built-in weights."},
    OP_MASK,
    OP_OWN_SEED,
};

static const op_port ports[] = {{"output", OP_FIELD, "m", .help = "The refined heights."}};

// Levels.

// Cell (c, r) of `cells` covers `parts` of the result's each way, from (parts * c, parts * r).
static lattice divided(lattice cells, int64_t parts)
{
    coordinate step_x = greater((cells.step_x + parts / 2) / parts, 1);
    coordinate step_y = greater((cells.step_y + parts / 2) / parts, 1);
    return (lattice){cells.x - (cells.step_x - step_x) / 2, cells.y + (cells.step_y - step_y) / 2,
                     step_x, step_y};
}

static lattice level_lattice(const refinement *data, int level)
{
    return divided(data->start.cells, (int64_t)1 << level);
}

static int level_for(const refinement *data, lattice wanted)
{
    double enough = fmax(STRETCH * mean_spacing(wanted), 2 * FINEST_CELL);
    int level = 0;
    while (level < FIRST_STAGE - 1 && ldexp(mean_spacing(data->start.cells), -level) > enough) {
        level++;
    }
    return level;
}

static const char *broad_input(const op_call *call)
{
    return op_is_linked(call, "eroded") ? "eroded" : "input";
}

// Running.

// A result of a level, interpolated on `area`.
static field sampled(op_call *call, int level, int result, op_interpolation method, window area)
{
    window cells = window_covering(level_lattice(call->node->data, level), window_bounds(area), 1);
    return op_resample_on(call, op_stage(call, FIRST_STAGE - level, result, cells), method, area);
}

// The samples of level 0's `cells`, at `side` to each.
static window samples_of(window cells, int side)
{
    return (window){divided(cells.lattice, side), side * cells.column, side * cells.row,
                    side * cells.columns, side * cells.rows};
}

static void give_floors(op_call *call, field samples)
{
    window area = call->domain.window, wide = window_grow(area, 2, 2);
    field lows = op_scratch(call, wide), highs = op_scratch(call, wide);
    launch_find_extremes(call, weighing(each_cell(wide), 4 * SAMPLES_PER_CELL * SAMPLES_PER_CELL),
                         lows, highs, field_crop(samples, samples_of(wide, SAMPLES_PER_CELL)),
                         arg_int(SAMPLES_PER_CELL));
    field bottoms = op_scratch(call, area), heights = op_scratch(call, area);
    launch_find_floors(call, weighing(each_vector(area), 10), bottoms, heights, lows, highs,
                       arg_float(HIGHEST_FLOOR * mean_spacing(area.lattice)));
    op_give_result(call, BOTTOMS, bottoms);
    op_give_result(call, FLOOR_HEIGHTS, heights);
}

static field with_floors(op_call *call, int level, field refined, window area)
{
    double slope = level <= LAST_LEVEL_OF_BANKS ? STEEPEST_BANK : STEEPEST_FLOOR;
    field input = op_input_on(call, broad_input(call), window_grow(area, 1, 1));
    field bottoms = sampled(call, 0, BOTTOMS, OP_LINEAR, area);
    field heights = sampled(call, 0, FLOOR_HEIGHTS, OP_LINEAR, area);
    field result = op_scratch(call, area);
    launch_keep_floors(call, weighing(each_vector(area), 2), result, field_crop(refined, area),
                       input, bottoms, heights, arg_float(slope * mean_spacing(area.lattice)));
    DROP_FIELDS(call, refined, bottoms, heights);
    return result;
}

static void run_first_level(op_call *call)
{
    const refinement *data = call->node->data;
    window own = call->domain.window;
    int margin = 2 * CELLS_INTO_VOIDS + BROAD_REACH;
    window area = window_grow(own, margin, margin);
    int side = data->start.is_raster ? 1 : SAMPLES_PER_CELL;
    field samples = op_input_on(call, broad_input(call), samples_of(area, side));
    if (!data->start.is_raster) {
        give_floors(call, data->fading ? op_void_beyond_world(call, samples) : samples);
    }
    field heights = op_scratch(call, area);
    launch_average_blocks(call, weighing(each_cell(area), 4 * side * side), heights, samples,
                          arg_int(side));
    field whole = op_scratch(call, call->domain.window);
    launch_find_whole_ground(call, weighing(each_vector(whole.window), 3), whole,
                             field_crop(heights, window_grow(whole.window, 1, 1)));
    op_give_result(call, WHOLE, whole);
    for (int step = 0; step < CELLS_INTO_VOIDS; step++) {
        field next = op_scratch(call, window_grow(heights.window, -2, -2));
        launch_continue_ground(call, weighing(each_vector(next.window), 8), next, heights);
        DROP_FIELDS(call, heights);
        heights = next;
    }
    op_give_result(call, HEIGHTS, heights);
    field slopes = op_scratch(call, own);
    launch_find_broad_slopes(call, weighing(each_vector(own), 40), slopes, heights,
                             arg_float(1 / mean_spacing(own.lattice)));
    op_give_result(call, BROAD_SLOPES, slopes);
}

// Takes over the first level's heights, which are only interpolated.
static field with_valleys(op_call *call, level_land land)
{
    window area = land.heights.window;
    int side = SAMPLES_PER_CELL / 2;
    field samples = op_input_on(call, broad_input(call), samples_of(area, side));
    field means = op_scratch(call, area), result = op_scratch(call, area);
    launch_average_blocks(call, weighing(each_cell(area), 4 * side * side), means, samples,
                          arg_int(side));
    launch_follow_valleys(call, weighing(each_vector(area), 2), result, land.heights, means,
                          land.broad_slopes);
    DROP_FIELDS(call, land.heights, means);
    return result;
}

static window parents_of(window area, lattice coarser)
{
    window parents = {coarser, divide_down(area.column, 2), divide_down(area.row, 2)};
    parents.columns = divide_up(area.column + area.columns, 2) - parents.column;
    parents.rows = divide_up(area.row + area.rows, 2) - parents.row;
    return parents;
}

// A level's land on at least `area`, before any of the input is put back.
static level_land new_land(op_call *call, int level, window area)
{
    const refinement *data = call->node->data;
    window split = window_grow(parents_of(area, level_lattice(data, level - 1)), WEATHERING_REACH,
                               WEATHERING_REACH);
    level_rules rules = rules_of_level(data->weights, &data->start, level, call->node->seed);
    int reach = doubling_reach(&rules);
    field coarse = op_stage(call, call->stage + 1, HEIGHTS, window_grow(split, reach, reach));
    field slopes = op_stage(call, call->stage + 1, BROAD_SLOPES, split);
    level_land land = {doubled(call, coarse, slopes, area.lattice, &rules)};
    window fine = land.heights.window;
    land.water = level > 1 ? sampled(call, level - 1, WATER, OP_LINEAR, fine)
                           : field_constant(fine, FIRST_WATER);
    land.broad_slopes = sampled(call, level - 1, BROAD_SLOPES, OP_LINEAR, fine);
    if (rules.follows_input) {
        land.heights = with_valleys(call, land);
    }
    return weathered(call, land, field_crop(coarse, split), &rules);
}

static void run_finer_level(op_call *call, int level)
{
    const refinement *data = call->node->data;
    window area = call->domain.window, wide = window_grow(area, HELD_REACH, HELD_REACH);
    level_land land = new_land(call, level, wide);
    op_give_result(call, WATER, land.water);
    op_give_result(call, BROAD_SLOPES, land.broad_slopes);
    field heights = land.heights;
    if (!data->start.is_raster && STRETCH * mean_spacing(area.lattice) >= data->start.floor_cell) {
        heights = with_floors(call, level, heights, wide);
    }

    field near_flats = level > LAST_LEVEL_OF_FLATS
                           ? sampled(call, level - 1, NEAR_HELD, OP_LINEAR, wide)
                           : sampled(call, 0, WHOLE, OP_NEAREST, wide);
    field input = op_input_on(call, "input", window_grow(wide, 1, 1));
    field gaps = op_scratch(call, wide);
    launch_find_held(call, weighing(each_vector(wide), 3), gaps, field_crop(heights, wide), input,
                     op_input_on(call, "mask", wide), near_flats, arg_float(data->start.sea));
    field result = op_scratch(call, area), nearness = op_scratch(call, area);
    launch_meet_held(call, weighing(each_vector(area), 10), result, nearness,
                     field_crop(heights, area), gaps, field_crop(input, area),
                     arg_float(data->start.sea));
    op_give_result(call, HEIGHTS, result);
    op_give_result(call, NEAR_HELD, nearness);
}

// Level 0 is `eroded` itself, and that may be an `amplify` of the input which shows nothing either.
static bool is_invisible(const op_call *call, lattice grid)
{
    if (level_for(call->node->data, grid) > 0) {
        return false;
    }
    node_link eroded = node_value_of(call->node, "eroded")->link;
    if (!eroded.node) {
        return true;
    }
    const op *kind = eroded.node->op;
    if (eroded.port != 0 || !kind->is_invisible ||
        !kind->is_invisible(&(op_call){eroded.node, call->world}, grid)) {
        return false;
    }
    node_link own = node_value_of(call->node, "input")->link;
    node_link theirs = node_value_of(eroded.node, "input")->link;
    return own.node && own.node == theirs.node && own.port == theirs.port;
}

static void run_output(op_call *call)
{
    const refinement *data = call->node->data;
    window area = call->domain.window;
    int level = level_for(data, area.lattice);
    field refined =
        level ? sampled(call, level, HEIGHTS, OP_CUBIC, area) : op_input(call, broad_input(call));
    field near_flats =
        level ? sampled(call, level, NEAR_HELD, OP_LINEAR, area) : field_constant(area, 1);
    field input = op_input_on(call, "input", window_grow(area, 1, 1));
    field strength = op_input(call, "strength");
    launch_blend_refined(call, weighing(each_vector(area), 4), op_output(call, "output"), refined,
                         input, strength, op_input(call, "mask"), near_flats,
                         arg_float(data->start.sea));
}

static void run(op_call *call)
{
    if (call->stage == 0) {
        run_output(call);
    } else if (call->stage == FIRST_STAGE) {
        run_first_level(call);
    } else {
        run_finer_level(call, FIRST_STAGE - call->stage);
    }
}

// Loading.

static void unload(void *pointer)
{
    refinement *data = pointer;
    if (data) {
        free(data->weights);
        free(data);
    }
}

static bool load(node *self, const node_loader *loader, terrain_error **error)
{
    if (!loader->world) {
        return node_fail(self, NULL, error, TERRAIN_BAD_INPUT,
                         "has no grid of its own; take the world from an import");
    }
    if (!node_value_of(self, "weights")->given && !built_in_weights()) {
        return node_fail(self, NULL, error, TERRAIN_BAD_INPUT, "its weights have not been loaded");
    }
    refinement *data = calloc(1, sizeof *data);
    if (!data) {
        return fail_no_memory(error);
    }
    const char *broad = node_value_of(self, "eroded")->link.node ? "eroded" : "input";
    if (!find_fading_input(self, broad, loader->world, &data->fading, error) ||
        (node_value_of(self, "weights")->given &&
         !(data->weights = weights_read(self, loader, error)))) {
        unload(data);
        return false;
    }
    data->start = start_of(self, loader->world);
    self->data = data;
    self->key = HASH_ADD(self->key, data->start.cells);
    if (data->start.is_raster && !loader->world->planet &&
        level_for(data, loader->world->window.lattice) == 0) {
        observer_warn(loader->observer,
                      "%s adds detail below its raster's cells of %.5g m, and the world's samples "
                      "are no finer; raise the resolution to see it",
                      self->name, mean_spacing(data->start.cells));
    }
    return true;
}

const op op_refine = {
    .name = "refine",
    .summary = "Adds the ridges, gullies and slopes of real land, learned from surveys, to a DEM "
               "or to eroded terrain.",
    .reach = OP_LOCAL,
    .revision = 1,
    .joins_stages = true,
    .is_invisible = is_invisible,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .implied = {"eroded", start_erosion},
    .load = load,
    .unload = unload,
    .run = run,
    .sample =
        "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 1500, \"amplitude\": 450,"
        " \"fractal\": \"ridged\"}, \"sample\": {\"op\": \"refine\", \"input\": \"@hills\","
        " \"eroded\": \"@hills\", \"cell\": 256}}}",
};
