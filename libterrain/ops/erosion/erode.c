#include "ops/erosion/pyramid.h"

#include "base/maths.h"
#include "ops/sampling.h"
#include "ops/solution.h"

#include <math.h>

// A level whose cells are less than this much larger than the world's gives way to the world's.
static const double STRETCH = 1.26;

static const op_setting settings[] = {
    OP_INPUT("Heights to erode."),
    {"strength", OP_FIELD, .min = 0, .max = 4, .initial = 1,
     .help = "0 changes nothing, 0.3 weathers the input, 1 makes a mature range of it, and more "
             "wears it down."},
    {"valley_size", OP_NUMBER, "m", 0, 1e7,
     .help = "About how far apart the main valleys lie; 0 takes an eighth of the world, or a 16th "
             "if that is over 100 km wide."},
    {"deposition", OP_FIELD, .min = 0, .max = 1, .initial = 0.5,
     .help = "How much sediment stays: 0 leaves V-shaped valleys, 1 buries them in broad plains."},
    {"talus_angle", OP_NUMBER, "degrees", 10, 85, 42,
     .help = "The steepest slope that ordinary rock holds."},
    {"roughness", OP_NUMBER, .min = 0, .max = 3, .initial = 1,
     .help = "Low values give straight, even gullies, and high ones crooked gullies and crags."},
    {"hardness", OP_FIELD, .min = 0, .max = 1, .initial = 0.5,
     .help = "Rock of 1 wears four times slower than rock of 0.5, and stands twice as steep."},
    {"rain", OP_FIELD, .min = 0, .max = 100, .initial = 1,
     .help = "Relative rainfall. Wet land feeds larger rivers, which cut deeper."},
    {"uplift", OP_FIELD, "m", 0, 1e5,
     .help = "How far the land rises while it erodes, which grows a range from a plain."},
    {"sea_level", OP_NUMBER, "m", .optional = true,
     .help = "Rivers end at this height, and ground below it stays as it is. Without it there is "
             "no sea."},
    {"keep_lakes", OP_BOOLEAN,
     .help = "Lets rivers end in deep hollows, such as craters, instead of cutting a way out."},
    OP_MASK,
    OP_CELL,
    OP_OWN_SEED,
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "The eroded heights.", .reshapes_input = true},
    {"flow", OP_FIELD, "m2", .help = "The area that drains through each place, weighted by rain.",
     .interpolation = OP_LINEAR, .zero_outside = true},
    {"wear", OP_FIELD, "m", .help = "The depth of rock that was removed.",
     .interpolation = OP_LINEAR, .zero_outside = true},
    {"sediment", OP_FIELD, "m", .help = "The depth of sediment on valley floors, fans and scree.",
     .interpolation = OP_LINEAR, .zero_outside = true},
};

static erosion_level open_level(const erosion *run, window cells, int depth)
{
    op_call *call = run->call;
    window area = window_grow(cells, LEVEL_MARGIN, LEVEL_MARGIN);
    erosion_level level = {area, call->node->seed + 0x9e3779b9U * (uint32_t)depth, depth, 1};
    level.input = op_input_on(call, "input", area);
    level.strength = op_input_on(call, "strength", area);
    level.hardness = op_input_on(call, "hardness", area);
    level.deposition = op_input_on(call, "deposition", area);
    level.rain = op_input_on(call, "rain", area);
    level.ground = op_scratch(call, area);
    field uplift = op_input_on(call, "uplift", area);
    OP_LAUNCH(call, "erosion/levels", "lay_ground", each_vector(area), arg_field(level.ground),
              arg_field(level.input), arg_field(uplift), arg_float(run->sea));
    return level;
}

static void settle(const erosion *run, erosion_level *level, bool is_last)
{
    if (level->depth > FLOOR_DEPTH) {
        heap_fans(run, level);
    } else if (level->depth == FLOOR_DEPTH || is_last) {
        cut_channels(run, level);
        lay_floors(run, level);
    }
    cut_channels(run, level);
}

// The margin hid where water leaves the world, so the world is drained once more without it.
static void finish(const erosion *run, const erosion_level *last)
{
    op_call *call = run->call;
    window area = call->domain.window;
    op_grid grid = each_vector(area);
    erosion_level level = {area, last->seed, .water = last->water};
    level.rain = field_crop(last->rain, area);
    level.ground = field_crop(last->ground, area);
    level.heights = field_crop(last->heights, area);
    level.cover = field_crop(last->cover, area);
    field surface = level_surface(run, &level);
    op_drop(call, level.cover.buffer);
    field receivers = route_level(run, &level, surface, NULL);
    field drained = drainage_breach(call, receivers, surface);
    DROP_FIELDS(call, receivers, surface);
    field input = field_crop(last->input, area);
    OP_LAUNCH(call, "erosion/sediment", "finish", grid, arg_field(op_output(call, "output")),
              arg_field(op_output(call, "wear")), arg_field(op_output(call, "sediment")),
              arg_field(input), arg_field(level.ground), arg_field(level.heights),
              arg_field(drained), arg_field(field_crop(last->strength, area)),
              arg_field(op_input(call, "mask")), arg_float(run->sea));
    OP_LAUNCH(call, "hydrology/flow", "on_ground", grid, arg_field(op_output(call, "flow")),
              arg_field(level.water), arg_field(field_constant(area, 0)), arg_field(input),
              arg_float(cell_area(area)));
    op_keep_original(call, input);
}

// Whether the world's own lattice takes the place of a level, and so ends the series.
static bool gives_way(window cells, int depth, window whole)
{
    if (cells.columns == whole.columns && cells.rows == whole.rows) {
        return true;
    }
    // Floors laid on another lattice would not be quite those of the full build.
    double least_ratio = depth == FLOOR_DEPTH ? 0.5 : STRETCH * STRETCH;
    return window_samples(whole) < least_ratio * window_samples(cells);
}

static void solve(op_call *call)
{
    pyramid levels = pyramid_of(call->node, call->world);
    window whole = call->domain.window;
    window cells = pyramid_window(levels, levels.coarsest);
    erosion run = {call, op_number_or(call, "sea_level", -INFINITY),
                   tan_degrees(op_number(call, "talus_angle")), cell_side(cells)};
    erosion_level level = open_level(&run, cells, 0);
    carve_trunks(&run, &level);
    wear_level(&run, &level, op_clone(call, level.heights), field_constant(level.area, 1));
    settle(&run, &level, false);
    for (bool is_last = false; !is_last && op_is_live(call);) {
        erosion_level parent = level;
        cells = pyramid_window(levels, levels.coarsest - parent.depth - 1);
        is_last = gives_way(cells, parent.depth + 1, whole);
        level = open_level(&run, is_last ? whole : cells, parent.depth + 1);
        refine_level(&run, &parent, &level);
        settle(&run, &level, is_last);
        op_progress(call, 0.8 * cell_area(whole) / fmax(cell_area(level.area), cell_area(whole)));
    }
    if (op_is_live(call)) {
        finish(&run, &level);
    }
}

const op op_erode = {
    .name = "erode",
    .summary = "Carves branching river valleys at every scale, and floors them with sediment.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = solve,
    .solve_bytes = 72,
    .solve_work = 800,
    .sample =
        "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 2000, \"amplitude\": 300},"
        " \"sample\": {\"op\": \"erode\", \"input\": \"@hills\"}}}",
};
