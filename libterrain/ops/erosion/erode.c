#include "ops/erosion/pyramid.h"

#include "base/maths.h"
#include "ops/sampling.h"
#include "ops/solution.h"

#include <math.h>

enum {
    MARGIN = 8,
    // Levels below the coarsest on which rivers are followed to their mouths. The last of them
    // carries the sediment.
    RIVER_LEVELS = 2,
};

static const op_setting settings[] = {
    OP_INPUT("Heights to erode."),
    {"strength", OP_FIELD, .min = 0, .max = 4, .initial = 1,
     .help = "0 changes nothing, 0.3 weathers the input, 1 makes a mature range of it, and more "
             "wears it down."},
    {"valley_size", OP_NUMBER, "m", 0, 1e7,
     .help = "About how far apart the main valleys lie; 0 takes an eighth of the world."},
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
    {"sediment", OP_FIELD, "m", .help = "The depth of sediment on valley floors and fans.",
     .interpolation = OP_LINEAR, .zero_outside = true},
};

static window solved_window(const node *self, const world *place)
{
    pyramid levels = pyramid_of(self, place);
    return pyramid_window(levels, levels.finest);
}

static erosion_level open_level(const erosion *run, pyramid levels, int number)
{
    op_call *call = run->call;
    window area = window_grow(pyramid_window(levels, number), MARGIN, MARGIN);
    int depth = levels.coarsest - number;
    erosion_level level = {area, call->node->seed + 0x9e3779b9U * (uint32_t)depth, depth};
    level.input = op_input_on(call, "input", area);
    level.strength = op_input_on(call, "strength", area);
    level.hardness = op_input_on(call, "hardness", area);
    level.rain = op_input_on(call, "rain", area);
    level.ground = op_scratch(call, area);
    field uplift = op_input_on(call, "uplift", area);
    OP_LAUNCH(call, "erosion/levels", "lay_ground", each_vector(area), arg_field(level.ground),
              arg_field(level.input), arg_field(uplift), arg_float(run->sea));
    return level;
}

static void refine(const erosion *run, const erosion_level *parent, erosion_level *level)
{
    op_call *call = run->call;
    window area = level->area;
    field heights = op_resample_on(call, parent->heights, OP_CUBIC, area);
    field ground = op_resample_on(call, parent->ground, OP_CUBIC, area);
    field target = op_scratch(call, area);
    level->heights = op_scratch(call, area);
    level->water = op_resample_on(call, parent->water, OP_NEAREST, area);
    OP_LAUNCH(call, "erosion/levels", "add_detail", weighing(each_vector(area), 4),
              arg_field(level->heights), arg_field(target), arg_field(heights), arg_field(ground),
              arg_field(level->ground), arg_field(level->strength), arg_spacing(area),
              arg_float(op_number(call, "roughness")), arg_float(run->sea), arg_uint(level->seed));
    DROP_FIELDS(call, heights, ground, parent->heights, parent->ground, parent->water);
    wear_level(run, level, target);
    op_drop(call, target.buffer);
}

// Cuts through whatever dams the level's rivers, measures them, and returns the receivers.
static field drain(const erosion *run, erosion_level *level)
{
    op_call *call = run->call;
    op_drop(call, level->water.buffer);
    drainage_options options = {level_outlets(run, level), .is_random = true, level->seed + 4};
    field receivers = drainage_route(call, level->heights, options);
    field drained = drainage_breach(call, receivers, level->heights);
    DROP_FIELDS(call, options.outlets, level->heights);
    level->heights = drained;
    level->water = drainage_gather(call, receivers, level->rain);
    return receivers;
}

static erosion_level without_margin(const erosion_level *level, window area)
{
    erosion_level inner = {area, level->seed, .water = level->water};
    inner.input = field_crop(level->input, area);
    inner.strength = field_crop(level->strength, area);
    inner.rain = field_crop(level->rain, area);
    inner.ground = field_crop(level->ground, area);
    inner.heights = field_crop(level->heights, area);
    return inner;
}

static void finish(const erosion *run, const erosion_level *finest, field sediment)
{
    op_call *call = run->call;
    window area = call->domain.window;
    op_grid grid = each_vector(area);
    erosion_level level = without_margin(finest, area);
    field rock = level.heights;
    field surface = op_resample_on(call, sediment, OP_CUBIC, area);
    level.heights = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/sediment", "bury", grid, arg_field(level.heights), arg_field(rock),
              arg_field(surface), arg_field(level.ground), arg_float(run->sea));
    op_drop(call, surface.buffer);
    op_drop(call, drain(run, &level).buffer);
    OP_LAUNCH(call, "erosion/sediment", "finish", grid, arg_field(op_output(call, "output")),
              arg_field(op_output(call, "wear")), arg_field(op_output(call, "sediment")),
              arg_field(level.input), arg_field(level.ground), arg_field(rock),
              arg_field(level.heights), arg_field(level.strength),
              arg_field(op_input(call, "mask")), arg_float(run->sea));
    OP_LAUNCH(call, "hydrology/flow", "on_ground", grid, arg_field(op_output(call, "flow")),
              arg_field(level.water), arg_field(field_constant(area, 0)), arg_field(level.input),
              arg_float(cell_area(area)));
    op_keep_original(call, level.input);
}

static void solve(op_call *call)
{
    pyramid levels = pyramid_of(call->node, call->world);
    bool has_sea = node_value_of(call->node, "sea_level")->given;
    erosion run = {call, has_sea ? op_number(call, "sea_level") : -INFINITY,
                   tan_degrees(op_number(call, "talus_angle"))};
    int last_river_level = (int)greater(levels.coarsest - RIVER_LEVELS, levels.finest);
    erosion_level level = {0};
    field sediment = {0};
    for (int number = levels.coarsest; number >= levels.finest && op_is_live(call); number--) {
        erosion_level parent = level;
        level = open_level(&run, levels, number);
        if (number == levels.coarsest) {
            carve_trunks(&run, &level);
            wear_level(&run, &level, op_clone(call, level.heights));
        } else {
            refine(&run, &parent, &level);
        }
        field receivers = number >= last_river_level ? drain(&run, &level) : (field){0};
        if (number == last_river_level) {
            sediment =
                sediment_surface(&run, &level, receivers, ldexp(1, number - levels.coarsest));
        }
        op_drop(call, receivers.buffer);
        op_progress(call, ldexp(0.7, 2 * (levels.finest - number)));
    }
    if (op_is_live(call)) {
        finish(&run, &level, sediment);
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
    .solved_window = solved_window,
    .solve_bytes = 64,
    .solve_work = 500,
    .sample =
        "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 2000, \"amplitude\": 300},"
        " \"sample\": {\"op\": \"erode\", \"input\": \"@hills\"}}}",
};
