// Fluvial erosion of the whole world, coarse to fine. Only the last level lies on the world's own
// lattice.
#include "launchers/erosion/fluvial/ports.h"
#include "launchers/hydrology/flow.h"
#include "ops/beyond.h"
#include "ops/erosion/fluvial/circle.h"
#include "ops/erosion/fluvial/courses.h"
#include "ops/erosion/fluvial/drain.h"
#include "ops/erosion/fluvial/inherit.h"
#include "ops/erosion/fluvial/pyramid.h"
#include "ops/erosion/fluvial/settings.h"
#include "ops/erosion/fluvial/trunks.h"
#include "ops/erosion/fluvial/valleys.h"
#include "ops/hydrology/drainage.h"
#include "ops/hydrology/hollows.h"
#include "ops/hydrology/outlets.h"
#include "ops/sampling.h"
#include "ops/seams.h"
#include "ops/solution.h"
#include "ops/stretch.h"
#include "ops/surroundings.h"

#include <math.h>

// The cells by which a level is wider than the world on each open side, which hides its border.
enum { MARGIN = 8 };

// How many levels below the coarsest the input is searched for detail, and on how many cells at
// most.
enum { PROBED_DEPTH = 3, MOST_PROBED = 1 << 19 };

// A level whose cells are less than this much larger than the world's gives way to the world's.
static const double STRETCH = 1.26;

static const op_setting settings[] = {
    OP_INPUT("Heights to erode."),
    STRENGTH_SETTING,
    {"valley_size", OP_NUMBER, "m", 0, 1e7,
     .help = "About how far apart the main valleys lie; 0 suits them to the world's size."},
    LAND_SETTINGS,
    {"rain", OP_FIELD, .min = 0, .max = 100, .initial = 1,
     .help = "Relative rainfall. Wet land feeds larger rivers, which cut deeper."},
    {"uplift", OP_FIELD, "m", 0, 1e5,
     .help = "How far the land rises while it erodes, which grows a range from a plain."},
    RIVERS_SETTING,
    SEA_SETTING,
    {"keep_lakes", OP_BOOLEAN,
     .help = "Lets rivers end in deep hollows, such as craters, instead of cutting a way out."},
    OP_MASK,
    CIRCLE_SETTINGS,
    OP_CELL,
    OP_OWN_SEED,
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "The eroded heights.", .reshapes_input = true,
     .keeps_coast = true, .is_solved_on_map = true},
    {"flow", OP_FIELD, "m2", .help = "The area that drains through each place, weighted by rain.",
     .interpolation = OP_LINEAR, .zero_outside = true},
    {"wear", OP_FIELD, "m", .help = "The depth of rock that was removed.",
     .interpolation = OP_LINEAR, .zero_outside = true},
    {"sediment", OP_FIELD, "m", .help = "The depth of sediment on valley floors and in fans.",
     .interpolation = OP_LINEAR, .zero_outside = true},
};

// What all levels share.
typedef struct {
    op_call *call;
    // Holds the fields of the newest level.
    op_scope scope;
    device_buffer *courses;
    trunk_marks marks;
    // On the newest level.
    field input, rain;
} erosion;

static bool load(node *self, const node_loader *loader, terrain_error **error)
{
    const node *fading;
    bool ok = find_fading_input(self, "input", loader->world, &fading, error);
    self->data = (void *)fading;
    return ok && heed_source(self, loader, error);
}

static erosion_level open_level(erosion *run, window cells, int depth)
{
    op_call *call = run->call;
    const world *place = call->world;
    window area = window_grow(cells, place->planet || place->wraps[0] ? 0 : MARGIN,
                              place->planet || place->wraps[1] ? 0 : MARGIN);
    erosion_level level = level_open(call, area, (uint32_t)depth, depth, false);
    // Rain is summed over whole basins, and a planet's climate is dear to work out for each cell.
    bool inherits_rain = place->planet && depth > 0 && window_equal(cells, call->domain.window);
    run->rain = level.rain = inherits_rain ? op_resample_mended(call, run->rain, OP_LINEAR, area)
                                           : op_input_on(call, "rain", area);
    run->input = op_input_on(call, "input", area);
    run->input = call->node->data ? op_void_beyond_world(call, run->input) : run->input;
    level_lay_ground(&level, run->input, op_input_on(call, "uplift", area), cells);
    level_find_courses(&level, run->courses);
    return level;
}

// Lets go of all but the level's fields.
static void keep_level(const erosion *run, const erosion_level *level)
{
    OP_SCOPE_KEEP(run->scope, run->input, run->marks.sinks, run->marks.spared, level->strength,
                  level->hardness, level->deposition, level->soil, level->beds, level->rain,
                  level->ground, level->heights, level->water, level->bare, level->sediment,
                  level->away, level->course, level->scales);
}

// Finishes a level whose valleys are begun, and starts the next on `cells`.
static void descend(erosion *run, erosion_level *level, window cells, int depth)
{
    level_wear(level);
    level_follow_courses(level);
    keep_level(run, level);
    drain_level(level, run->marks.sinks);
    level_water_courses(level);
    keep_level(run, level);
    level_mend(level, level->heights, OP_CUBIC);
    level_lay_floors(level);
    keep_level(run, level);
    bequest parent =
        bequest_sparing(run->call, level_bequeath(level), run->marks.spared, run->input);
    *level = open_level(run, cells, depth);
    level_inherit(level, parent);
    keep_level(run, level);
}

static void give_ports(const erosion_level *last, field input)
{
    op_call *call = last->call;
    window area = last->area;
    field heights = op_output(call, "output"), flow = op_output(call, "flow");
    field wear = op_output(call, "wear"), sediment = op_output(call, "sediment");
    field none = field_constant(area, 0);
    launch_give_erosion(call, level_grid(last, 2), heights, wear, sediment, input,
                        level_part(last, last->ground), last->heights, last->sediment,
                        level_part(last, last->strength), op_input(call, "mask"),
                        arg_float(last->sea));
    launch_on_ground(call, level_grid(last, 1), flow, last->water, none, input,
                     arg_float(cell_area(area)));
    fade_to_rim(call, heights, input);
    fade_to_rim(call, flow, none);
    fade_to_rim(call, wear, none);
    fade_to_rim(call, sediment, none);
    op_keep_original(call, input);
}

// Whether the world's own lattice takes the place of a level, and so ends the series.
static bool gives_way(const op_call *call, window cells, window whole)
{
    return seams_world_cells(call, whole) < STRETCH * STRETCH * seams_world_cells(call, cells);
}

static void finish(const erosion *run, erosion_level *level)
{
    level->is_last = true;
    level_wear(level);
    level_follow_courses(level);
    // Water leaves at the world's own border, and not at the margin's.
    level->area = run->call->domain.window;
    level->course = field_constant(level->area, 0);
    level->away = field_constant(level->area, INFINITY);
    keep_level(run, level);
    op_progress(run->call, 0.6);
    level->rain = op_times_ground(run->call, level_part(level, level->rain));
    drain_level(level, run->marks.sinks);
    keep_level(run, level);
    give_ports(level, level_part(level, run->input));
}

// The level that shows whether the input is a survey. It is the same for a preview and the build.
static window probed_cells(pyramid levels)
{
    int level = levels.coarsest;
    while (level > greater(levels.coarsest - PROBED_DEPTH, 0) &&
           window_samples(pyramid_window(levels, level - 1)) <= MOST_PROBED) {
        level--;
    }
    return pyramid_window(levels, level);
}

static void solve(op_call *call)
{
    pyramid levels = pyramid_of(call->node, call->world);
    window whole = call->domain.window;
    window cells = pyramid_window(levels, levels.coarsest);
    erosion run = {call, .courses = survey_courses(call, cells.lattice)};
    run.scope = op_scope_begin(call);
    erosion_level level = open_level(&run, cells, 0);
    field probe = op_input_on(call, "input", probed_cells(levels));
    level.is_noise = judge_noise(&level, probe);
    level.known = run.input;
    run.marks = carve_trunks(&level, probe);
    run.marks.spared = spared_if_detailed(&level, run.marks.spared, probe);
    bool is_last = false;
    for (int depth = 1; !is_last && op_is_live(call); depth++) {
        op_progress(call, 0.3 * fmin(4 * cell_area(whole) / cell_area(cells), 1));
        cells = pyramid_window(levels, levels.coarsest - depth);
        is_last = gives_way(call, cells, whole);
        descend(&run, &level, is_last ? whole : cells, depth);
    }
    if (op_is_live(call)) {
        finish(&run, &level);
    }
}

// The main valleys are cut on the coarsest level at any resolution, and by measurement its cells
// cost half as much again as the last level's.
static double least_cells(const node *self, const world *place)
{
    pyramid levels = pyramid_of(self, place);
    return 1.5 * window_samples(pyramid_window(levels, levels.coarsest));
}

static bool is_at_least(const op_call *call, const char *setting, double least)
{
    return !op_is_linked(call, setting) && op_number(call, setting) >= least;
}

static void solve_map(op_call *call)
{
    // Below this strength give_erosion fades the whole result in.
    const double fading_strength = 0.1;
    drained_map map = drain_solved_map(
        call, !op_integer(call, "keep_lakes") && !has_circle(call->node) &&
                  is_at_least(call, "mask", 1) && is_at_least(call, "strength", fading_strength));
    field none = field_constant(call->domain.window, 0), heights = op_output(call, "output");
    launch_give_erosion(call, each_vector(none.window), heights, none, none, map.interpolated,
                        map.interpolated, map.drained, none, op_input(call, "strength"),
                        op_input(call, "mask"), arg_float(sea_level_of(call->node, call->world)));
    fade_to_rim(call, heights, map.interpolated);
}

static window solved_window(const node *self, const world *place)
{
    return circle_part(self, place, op_whole_window(self, place));
}

const op op_erode = {
    .name = "erode",
    .summary = "Carves branching river valleys at every scale, and floors them with sediment.",
    .reach = OP_WORLD,
    .revision = 2,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .load = load,
    .solved_window = solved_window,
    .solve = solve,
    .solve_map = solve_map,
    .solve_bytes = 72,
    .solve_work = 800,
    .least_cells = least_cells,
    .sample =
        "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 2000, \"amplitude\": 300},"
        " \"sample\": {\"op\": \"erode\", \"input\": \"@hills\"}}}",
};
