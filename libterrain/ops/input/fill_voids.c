// Stretches a membrane over each void: Laplace's equation, roughly solved coarse to fine on a
// pyramid of the known heights (the pull-push of Gortler et al., "The Lumigraph", 1996, with
// relaxation).
#include "launchers/input/fill_voids.h"
#include "ops/beyond.h"
#include "ops/sampling.h"
#include "ops/seams.h"
#include "ops/solution.h"

enum { MOST_LEVELS = 33, FINEST_PASSES = 24, MOST_PASSES = 384, MEMBRANE = 0 };
// Few enough for the passes of one level to cross.
enum { TOP_SHEET_CELLS = 400 };

static const op_setting settings[] = {OP_INPUT("Heights with voids."), OP_CELL};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "The input, with every void filled."},
    {"voids", OP_FIELD, NULL, 0, 1, .help = "1 where the input has no data, else 0."},
};

// Only the size of a level's window matters.
static field halve(op_call *call, field fine)
{
    window area = {fine.window.lattice, 0, 0, divide_up(fine.window.columns, 2),
                   divide_up(fine.window.rows, 2)};
    field coarse = op_scratch(call, area);
    launch_halve_known(call, each_cell(area), coarse, fine, arg_size(fine.window));
    return coarse;
}

// On a closed world each level is a sheet, and its cells need not line up with the last's. What is
// known first spreads by a cell, so that none falls between them.
static field halve_sheet(op_call *call, field fine)
{
    lattice grid = fine.window.lattice;
    window area =
        sheet_window(call->world, 2 * lattice_spacing_x(grid), 2 * lattice_spacing_y(grid));
    field spread = op_scratch(call, fine.window);
    launch_spread_known(call, each_cell(fine.window), spread, fine);
    field coarse = op_clone(call, op_resample_on(call, spread, OP_LINEAR, area));
    seams_mend(call, coarse, OP_NEAREST);
    op_drop(call, spread.buffer);
    return coarse;
}

static bool is_top(const op_call *call, window area)
{
    return has_seams(call) ? seams_world_cells(call, area) <= TOP_SHEET_CELLS
                           : window_samples(area) == 1;
}

// What the top level of sheets starts from: the middle of all that is known.
static field level_guess(op_call *call, field top)
{
    float least = 0, greatest = 0;
    op_extremes(call, top, &least, &greatest);
    return field_constant(top.window, least / 2 + greatest / 2);
}

static field fill_level(op_call *call, field known, field coarse, int passes)
{
    window area = known.window;
    double x = lattice_spacing_x(area.lattice), y = lattice_spacing_y(area.lattice);
    field filled = op_scratch(call, area), next = op_scratch(call, area);
    if (has_seams(call)) {
        launch_patch_voids(call, each_cell(area), filled, field_constant(area, 0), known,
                           op_resample_on(call, coarse, OP_LINEAR, area));
    } else {
        launch_guess_voids(call, each_cell(area), filled, known, coarse, arg_size(coarse.window));
    }
    for (int pass = 0; pass < passes; pass++) {
        launch_relax_voids(call, each_cell(area), next, known, filled,
                           arg_float(y * y / (x * x + y * y)));
        swap_fields(&filled, &next);
        seams_touch_up(call, filled, OP_LINEAR);
    }
    seams_mend(call, filled, OP_LINEAR);
    DROP_FIELDS(call, next, coarse);
    return filled;
}

// A level has a quarter of the cells of the one below, so it can afford four times the passes.
static int passes_at(int level, window area)
{
    int64_t affordable = lesser((int64_t)FINEST_PASSES << 2 * lesser(level, 8), MOST_PASSES);
    return (int)lesser(affordable, 4 * (area.columns + area.rows));
}

static void solve(op_call *call)
{
    field levels[MOST_LEVELS] = {op_clone(call, op_input(call, "input"))};
    int top = 0;
    for (; !is_top(call, levels[top].window); top++) {
        levels[top + 1] = (has_seams(call) ? halve_sheet : halve)(call, levels[top]);
    }
    field filled = has_seams(call) ? level_guess(call, levels[top]) : levels[top];
    for (int level = has_seams(call) ? top : top - 1; level >= 0; level--) {
        op_progress(call, 1.0 / (double)((int64_t)2 << level));
        filled = fill_level(call, levels[level], filled, passes_at(level, levels[level].window));
    }
    op_keep_field(call, MEMBRANE, filled);
}

// The input keeps its own detail, and only its voids come from the solved lattice.
static void run(op_call *call)
{
    field membrane = op_resample_surrounded(call, op_solution(call), OP_LINEAR);
    launch_patch_voids(call, each_cell(call->domain.window), op_output(call, "output"),
                       op_output(call, "voids"), op_input(call, "input"), membrane);
}

const op op_fill_voids = {
    .name = "fill_voids",
    .summary = "Fills no-data smoothly from the heights around it.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = solve,
    .derive = op_derive_surround,
    .solve_bytes = 20,
    .solve_work = 8 * FINEST_PASSES,
    .run = run,
    .sample = "{\"nodes\": {\"dem\": {\"op\": \"import\", \"file\": \"examples/data/butte.asc\"},"
              " \"sample\": {\"op\": \"fill_voids\", \"input\": \"@dem\"}}}",
};
