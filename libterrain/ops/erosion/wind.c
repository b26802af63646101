// Werner's (1995) dune model with a smooth stream of sand in place of random slabs: wind lifts
// sand wherever it reaches, drops it in the lee of crests, and steep sand slides. Sand that blows
// off one edge of the world comes back at the other.
#include "ops/erosion/grain.h"
#include "ops/hydrology/drainage.h"
#include "ops/sampling.h"
#include "ops/solution.h"

enum { CELLS_A_DUNE = 24, STEPS = 640, GUSTY_STEPS = 60, SETTLING_STEPS = 100, SAND_SLOT = 2 };

static const op_setting settings[] = {
    OP_INPUT("The ground under the sand."),
    {"sand", OP_FIELD, "m", 0, 1000, 40,
     .help =
         "Its depth at first. A tenth of the wavelength makes ridges, and a fiftieth barchans."},
    {"wavelength", OP_NUMBER, "m", 1, 1e5, 400, .help = "About how far apart the dunes lie."},
    {"direction", OP_NUMBER, "degrees", 0, 360, 290, .help = "The bearing that the wind is from."},
    {"age", OP_NUMBER, NULL, 0, 10, 1, .help = "How long it blows. Old dunes merge and grow."},
    OP_MASK,
    OP_OWN_SEED,
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "The ground with its dunes."},
    {"sand", OP_FIELD, "m", .help = "The depth of the sand."},
};

static window wind_window(const node *self, const world *place)
{
    return grain_window(place, node_number(self, "wavelength") / CELLS_A_DUNE, 1);
}

static void wind_solve(op_call *call)
{
    window area = call->domain.window;
    op_grid grid = weighing(each_vector(area), 4);
    op_argument cell = arg_float(lattice_spacing(area.lattice));
    op_argument downwind = arg_downwind(op_number(call, "direction"));
    field ground = op_scratch(call, area), gusts = op_scratch(call, area);
    field sand = op_scratch(call, area), blown = op_scratch(call, area);
    field flying = zeroed_scratch(call, area), next_flying = op_scratch(call, area);
    field lee = zeroed_scratch(call, area), next_lee = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/wind", "spread_sand", grid, arg_field(ground), arg_field(sand),
              arg_field(gusts), arg_setting(call, "input"), arg_setting(call, "sand"), cell,
              arg_setting(call, "seed"));
    int steps = (int)(STEPS * op_number(call, "age"));
    for (int step = 0; step < steps && op_is_live(call); step++) {
        // The wind dies down at the end, so that all of the sand lands and its ripples settle.
        double force = step + 1 == steps ? -1 : steps - step > 12 ? 1 : 0;
        OP_LAUNCH(call, "erosion/wind", "blow_sand", grid, arg_field(blown), arg_field(next_flying),
                  arg_field(next_lee), arg_field(sand), arg_field(flying), arg_field(lee),
                  arg_field(ground),
                  arg_field(step < GUSTY_STEPS ? gusts : field_constant(area, 1)), downwind,
                  arg_float(force));
        OP_LAUNCH(call, "erosion/wind", "slide_sand", grid, arg_field(sand), arg_field(blown),
                  arg_field(ground), arg_float(force > 0 ? 0.025 : 0.6));
        swap_fields(&flying, &next_flying);
        swap_fields(&lee, &next_lee);
        op_progress(call, (double)step / steps);
    }
    // While the wind blows, sand lands on slip faces faster than it slides down them.
    for (int step = 0; step < SETTLING_STEPS; step++) {
        OP_LAUNCH(call, "erosion/wind", "slide_sand", grid, arg_field(blown), arg_field(sand),
                  arg_field(ground), arg_float(0));
        swap_fields(&sand, &blown);
    }
    op_keep_field(call, SAND_SLOT, sand);
}

static void wind_run(op_call *call)
{
    OP_LAUNCH(call, "erosion/wind", "sand_ports", each_vector(call->domain.window),
              arg_field(op_output(call, "output")), arg_field(op_output(call, "sand")),
              arg_setting(call, "input"), arg_field(grain_result(call, SAND_SLOT, OP_CUBIC)),
              arg_setting(call, "mask"),
              arg_float(lattice_spacing(wind_window(call->node, call->world).lattice)));
}

const op op_wind = {
    .name = "wind",
    .summary = "Blows sand into dunes: ridges where there is plenty, and barchans where little.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = wind_solve,
    .solved_window = wind_window,
    .solve_bytes = 40,
    .solve_work = 8 * STEPS,
    .run = wind_run,
    .sample = "{\"nodes\": {\"plain\": {\"op\": \"noise\", \"wavelength\": 3000, \"octaves\": 2, "
              "\"amplitude\": 20}, \"sample\": {\"op\": \"wind\", \"input\": \"@plain\", "
              "\"wavelength\": 800, \"sand\": 60}}}",
};
