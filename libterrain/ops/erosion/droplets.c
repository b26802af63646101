// Particle erosion in batches. The drops of a batch all run over the same frozen ground and add
// what they move to integer tallies, so their order cannot matter.
#include "ops/erosion/grain.h"
#include "ops/hydrology/drainage.h"
#include "ops/sampling.h"
#include "ops/solution.h"

#include <math.h>

// A batch has a drop in each block of BLOCK by BLOCK cells, as in droplets.cl.
enum { USUAL_CELLS = 384, BLOCK = 8, CHANGE_SLOT = 3 };
// Passes that apply the tallies and spread the fans.
enum { PASSES_A_BATCH = 3, LAST_PASSES = 16 };

static const op_setting settings[] = {
    OP_INPUT("Heights that the drops run down."),
    {"drops", OP_NUMBER, NULL, 0, 50, 0.7, .help = "How many fall on each cell of the grain."},
    {"strength", OP_FIELD, NULL, 0, 4, 1, .help = "How much a drop can carry."},
    {"inertia", OP_NUMBER, NULL, 0, 0.95, 0.6, .help = "High values make straighter rills."},
    {"path", OP_INTEGER, NULL, 4, 256, 80, .help = "The cells that a drop crosses as it dries."},
    {"grain", OP_NUMBER, "m", 0, 1e5,
     .help = "The size of a cell, and a third of a rill's width; 0 takes 1/384 of the world."},
    OP_MASK,
    OP_OWN_SEED,
};

static const op_port ports[] = {CHANGE_PORTS};

static window droplets_window(const node *self, const world *place)
{
    return grain_window(place, node_number(self, "grain"), USUAL_CELLS);
}

static void droplets_solve(op_call *call)
{
    window area = call->domain.window;
    op_argument cell = arg_float(lattice_spacing(area.lattice));
    op_grid drops = {divide_up(area.columns, BLOCK), divide_up(area.rows, BLOCK), 1, 1,
                     20 * op_number(call, "path")};
    field input = op_input(call, "input"), strength = op_input(call, "strength");
    field ground = op_clone(call, input), change = zeroed_scratch(call, area);
    field next_ground = op_scratch(call, area), next_change = op_scratch(call, area);
    field tally = zeroed_scratch(call, area), next_tally = op_scratch(call, area);
    field owed = zeroed_scratch(call, area), next_owed = op_scratch(call, area);
    int batches = (int)ceil(op_number(call, "drops") * BLOCK * BLOCK);
    int passes = batches * PASSES_A_BATCH + LAST_PASSES;
    for (int pass = 0; pass < passes && op_is_live(call); pass++) {
        if (pass % PASSES_A_BATCH == 0 && pass / PASSES_A_BATCH < batches) {
            OP_LAUNCH(call, "erosion/droplets", "run_drops", drops, arg_field(tally),
                      arg_field(ground), arg_field(strength),
                      arg_int2((int32_t)area.columns, (int32_t)area.rows), cell,
                      arg_setting(call, "inertia"), arg_setting(call, "path"),
                      arg_uint(call->node->seed + 0x9e3779b9U * (uint32_t)pass));
        }
        OP_LAUNCH(call, "erosion/tallies", "apply_tallies", weighing(each_vector(area), 5),
                  arg_field(next_ground), arg_field(next_change), arg_field(next_owed),
                  arg_field(next_tally), arg_field(ground), arg_field(change), arg_field(owed),
                  arg_field(tally), arg_field(input), cell, arg_int(pass == passes - 1));
        swap_fields(&ground, &next_ground);
        swap_fields(&change, &next_change);
        swap_fields(&owed, &next_owed);
        swap_fields(&tally, &next_tally);
        op_progress(call, (double)pass / passes);
    }
    op_keep_field(call, CHANGE_SLOT, change);
}

static void droplets_run(op_call *call)
{
    give_change(call, grain_result(call, CHANGE_SLOT, OP_CUBIC));
}

const op op_droplets = {
    .name = "droplets",
    .summary = "Runs drops of rain downhill, which cut rills and leave small fans.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = droplets_solve,
    .solved_window = droplets_window,
    .solve_bytes = 40,
    .solve_work = 1900,
    .run = droplets_run,
    .sample = "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 2400, \"gain\": 0.45, "
              "\"amplitude\": 400}, \"sample\": {\"op\": \"droplets\", \"input\": \"@hills\", "
              "\"grain\": 24}}}",
};
