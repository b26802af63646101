// Dunes as a stream of sand (after Werner 1995, without his random slabs): wind lifts sand wherever
// it reaches, drops it in the lee of crests, and steep sand slides. Low sand moves faster than high
// sand, which draws a heap out into horns. What blows off one edge comes back at the other.
#include "launchers/erosion/wind/wind.h"
#include "base/maths.h"
#include "kernels/erosion/wind/lib/dunes.h"
#include "launchers/erosion/change.h"
#include "launchers/erosion/wind/dunes.h"
#include "ops/beyond.h"
#include "ops/erosion/detail.h"
#include "ops/erosion/grain.h"
#include "ops/sampling.h"
#include "ops/seams.h"
#include "ops/solution.h"
#include "ops/stretch.h"

#include <math.h>

enum { STEPS_A_WAVELENGTH = 400, SETTLING_STEPS = 96 };

// In wavelengths.
#define USUAL_TRAVEL 0.75
#define LONGEST_TRAVEL 20
// Sand that travels less than this starts partly as a sheet.
#define HEAPING_TRAVEL 0.125
// The share of any slope that creeps while the wind blows, which keeps crests from fraying.
#define CREEP 0.02
// The share by which dunes may grow when the wind drops.
#define MOST_CAUGHT 0.5

static const op_setting settings[] = {
    OP_INPUT("The ground under the sand."),
    {"sand", OP_FIELD, "m", 0, 1000, 40,
     .help =
         "Its depth at first. A tenth of the wavelength makes ridges, and a hundredth barchans."},
    {"wavelength", OP_NUMBER, "m", 1, 1e5, 400, .help = "About how far apart the dunes lie."},
    {"direction", OP_NUMBER, "degrees", 0, 360, 290, .help = "The bearing that the wind is from."},
    {"travel", OP_NUMBER, "m", 0, 1e6, .optional = true,
     .help =
         "How long the wind blows. Dunes move about half this far, merging and growing as they go. "
         "At most 20 wavelengths; without it, three quarters of one."},
    OP_MASK,
    OP_OWN_SEED,
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "The ground with its dunes."},
    {"sand", OP_FIELD, "m", .help = "The depth of the sand."},
    LAYER_PORTS,
};

static window wind_window(const node *self, const world *place)
{
    return grain_window(place, node_number(self, "wavelength") / CELLS_A_DUNE, 1);
}

static double wavelengths_travelled(const node *self)
{
    return node_value_of(self, "travel")->given
               ? node_number(self, "travel") / node_number(self, "wavelength")
               : USUAL_TRAVEL;
}

static bool wind_load(node *self, const node_loader *loader, terrain_error **error)
{
    (void)loader;
    return wavelengths_travelled(self) <= LONGEST_TRAVEL ||
           node_fail(self, "travel", error, TERRAIN_BAD_INPUT,
                     "must be at most %g m, which is %d wavelengths",
                     LONGEST_TRAVEL * node_number(self, "wavelength"), LONGEST_TRAVEL);
}

typedef struct {
    double east, south, least_stretch;
} breeze;

// The wind takes one cell a step everywhere, so time passes more slowly where cells are larger.
static void measure_step(double across, double up, float *planes, const void *user)
{
    const breeze *wind = user;
    across = bounded_stretch(across);
    up = bounded_stretch(up);
    double east = wind->east / across, south = wind->south / up;
    double step = 1 / sqrt(east * east + south * south);
    planes[STEP_PLANE] = (float)step;
    planes[EAST_PLANE] = (float)(east * step);
    planes[SOUTH_PLANE] = (float)(south * step);
    planes[ACROSS_PLANE] = (float)(step / across);
    planes[UP_PLANE] = (float)(step / up);
    planes[PACE_PLANE] = (float)(wind->least_stretch / step);
}

static field wind_scales(op_call *call)
{
    double bearing = op_number(call, "direction");
    breeze wind = {fabs(sin_degrees(bearing)), fabs(cos_degrees(bearing)),
                   least_stretch(call->world)};
    return op_planes_of_stretch(call, call->domain.window, WIND_PLANES, measure_step, &wind);
}

// An even sheet would take thousands of steps to break up, so the sand starts in heaps or ridges.
static field heaped_sand(op_call *call, double cell, int steps, float2_argument downwind,
                         field plenty, field scales)
{
    window area = call->domain.window;
    op_scope scope = op_scope_begin(call);
    field sand = op_scratch(call, area), loose = op_scratch(call, area);
    field heaps = op_scratch(call, area);
    launch_draw_heaps(call, weighing(each_vector(area), 30), plenty, loose, heaps,
                      op_input(call, "sand"), scales, arg_float(cell), downwind,
                      arg_float(fmin(steps / (HEAPING_TRAVEL * STEPS_A_WAVELENGTH), 1)),
                      arg_frame(call, area), arg_seed(call));
    double taken = mean_of(call, loose), drawn = mean_of(call, heaps);
    launch_heap_sand(call, each_vector(area), sand, op_input(call, "sand"), loose, heaps, scales,
                     arg_float(cell), arg_float(drawn > 0 ? taken / drawn : 0));
    OP_SCOPE_KEEP(scope, sand);
    return sand;
}

// What still flies when the wind drops would blow on over bare ground, so the dunes share it.
static void land_sand(op_call *call, field landed, field sand, field flying)
{
    double lying = mean_of(call, sand), aloft = mean_of(call, flying);
    double caught = fmin(aloft, MOST_CAUGHT * lying);
    launch_land_sand(call, each_vector(landed.window), landed, sand, flying,
                     arg_float(lying > 0 ? 1 + caught / lying : 0),
                     arg_float(aloft > 0 ? 1 - caught / aloft : 0));
}

// Cubic interpolation dips below nothing at the foot of a dune, and cutting that off adds sand.
// This is the share of the sand that comes out as the whole.
static double share_to_keep(op_call *call, field sand)
{
    window fine = grain_window(call->world, lattice_spacing(sand.window.lattice) / 1.5, 1);
    field samples = op_resample_on(call, sand, OP_CUBIC, fine), lying = op_scratch(call, fine);
    field none = field_constant(fine, 0);
    launch_apply_change(call, each_vector(fine), none, none, lying, none, samples,
                        field_constant(fine, 1));
    double shown = mean_of(call, lying);
    return shown > 0 ? mean_of(call, samples) / shown : 1;
}

static void wind_solve(op_call *call)
{
    window area = call->domain.window;
    op_grid grid = weighing(each_vector(area), 6);
    double cell = lattice_spacing(area.lattice);
    int steps = (int)ceil(STEPS_A_WAVELENGTH * wavelengths_travelled(call->node));
    float2_argument downwind = arg_downwind(op_number(call, "direction"));
    field ground = op_clone(call, op_input(call, "input"));
    field plenty = op_scratch(call, area);
    field scales = wind_scales(call), pace = field_plane(scales, PACE_PLANE);
    field sand = heaped_sand(call, cell, steps, downwind, plenty, scales),
          blown = op_scratch(call, area);
    steps = (int)ceil(steps / least_stretch(call->world));
    field flying = op_zeros(call, area), next_flying = op_scratch(call, area);
    field lee = op_zeros(call, area), next_lee = op_scratch(call, area);
    for (int step = 0; step < steps && op_is_live(call); step++) {
        launch_blow_sand(call, grid, blown, next_flying, next_lee, sand, flying, lee, ground,
                         arg_float(1 / cell), downwind, plenty, scales);
        launch_slide_sand(call, grid, sand, blown, ground, scales, pace, arg_float(1 / cell),
                          downwind, arg_float(CREEP));
        swap_fields(&flying, &next_flying);
        swap_fields(&lee, &next_lee);
        seams_touch_up(call, sand, OP_NEAREST);
        seams_touch_up(call, flying, OP_NEAREST);
        seams_touch_up(call, lee, OP_NEAREST);
        op_progress(call, (double)step / steps);
    }
    land_sand(call, blown, sand, flying);
    swap_fields(&sand, &blown);
    // While the wind blows, sand lands on slip faces faster than it slides down them.
    for (int step = 0; step < SETTLING_STEPS; step++) {
        launch_slide_sand(call, grid, blown, sand, ground, scales, field_constant(area, 1),
                          arg_float(1 / cell), downwind, arg_float(CREEP));
        swap_fields(&sand, &blown);
        seams_touch_up(call, sand, OP_NEAREST);
    }
    seams_mend(call, sand, OP_NEAREST);
    launch_sand_metres(call, each_vector(area), blown, sand, scales,
                       arg_float(cell * share_to_keep(call, sand)));
    keep_change(call, coarse_change_of(call, ground, blown));
}

static void wind_run(op_call *call)
{
    double cell = lattice_spacing(wind_window(call->node, call->world).lattice);
    field lying = refined_change(call, kept_change(call), OP_CUBIC, cell / 2);
    field laid = op_input(call, "sand");
    give_layer(call, "sand", laid, op_faded_beyond_world(call, lying, laid));
}

const op op_wind = {
    .name = "wind",
    .summary = "Blows sand into dunes: ridges where there is plenty, and barchans where little.",
    .reach = OP_WORLD,
    .revision = 1,
    .flat_only = "it blows one way over the whole world, on 40 cells to a dune; use dunes",
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .load = wind_load,
    .solve = wind_solve,
    .solved_window = wind_window,
    .solve_bytes = 72,
    .solve_work = 12 * USUAL_TRAVEL * STEPS_A_WAVELENGTH,
    .run = wind_run,
    .sample = "{\"nodes\": {\"plain\": {\"op\": \"noise\", \"wavelength\": 3000, \"octaves\": 2, "
              "\"amplitude\": 20}, \"sample\": {\"op\": \"wind\", \"input\": \"@plain\", "
              "\"wavelength\": 1300, \"sand\": 18}}}",
};
