// Fractal gradient and value noise (Perlin 2002; simplex after Perlin 2001; ridges after Musgrave).
#include "kernels/noise/lib/kinds.h"
#include "kernels/noise/lib/row_planes.h"
#include "ops/noise/octaves.h"

#include <math.h>
#include <string.h>

static const op_setting settings[] = {
    {"basis", OP_CHOICE, OP_CHOICES("perlin", "simplex", "value"),
     .help = "The pattern of one octave."},
    {"fractal", OP_CHOICE, OP_CHOICES("fbm", "ridged", "billow", "pingpong"),
     .help = "Hills either side of 0, or from 0 up: sharp crests, round lumps, or folds."},
    OCTAVE_SETTINGS(2000, 400, 8),
    {"period", OP_PAIR, "m", 0.01, FARTHEST_METRES, .initial_json = "1000", .optional = true,
     .help = "Repeats after this distance; left out, it never does."},
};

// A `wrap` of kernels/noise/periodic.cl.
static op_argument arg_wrap(double period)
{
    coordinate length = coordinate_from_metres(period);
    int64_t shift = greater(ilogb((double)length) - 30, 0);
    return arg_long4(length, shift, ((int64_t)1 << 62) / (length >> shift), 0);
}

// The table of kernels/noise/lib/row_terms.cl, for whole strips.
static field row_terms(op_call *call, octaves layers, int basis)
{
    window table = {.columns = divide_up(call->domain.window.rows, STRIP_ROWS) * STRIP_ROWS,
                    .rows = greater(octaves_count(layers), 1)};
    field terms = op_scratch_planes(call, table, ROW_PLANES);
    table.rows = 1;
    OP_LAUNCH(call, "noise/row_terms", "row_terms", each_vector(table), arg_positions(call),
              arg_field(terms), PASS_OCTAVES(layers), arg_int(basis));
    return terms;
}

static void noise_run(op_call *call)
{
    static const char *const on_rows[] = {"noise/square_rows", "noise/simplex_rows",
                                          "noise/square_rows"};
    static const char *const anywhere[] = {"noise/perlin_anywhere", "noise/simplex_anywhere",
                                           "noise/value_anywhere"};
    int basis = op_integer(call, "basis");
    int fractal = op_integer(call, "fractal");
    octaves layers = octaves_of(call, fractal == FBM ? OCTAVES_CENTRED : OCTAVES_BOUNDED);
    const node_value *period = node_value_of(call->node, "period");
    op_grid grid = weighing(each_vector(call->domain.window), 2.0 * octaves_count(layers));
    op_argument arguments[10] = {arg_positions(call),
                                 arg_field(op_output(call, "output")),
                                 arg_setting(call, "amplitude"),
                                 PASS_OCTAVES(layers),
                                 arg_int(basis),
                                 arg_int(fractal)};
    size_t count = 8;
    const char *program = anywhere[basis];
    if (period->given) {
        program = "noise/periodic";
        arguments[count++] = arg_wrap(period->numbers[0]);
        arguments[count++] = arg_wrap(period->numbers[1]);
        grid.weight *= 2;
    } else if (!call->domain.positions) {
        program = basis == PERLIN && fractal == FBM ? "noise/perlin_fbm_rows" : on_rows[basis];
        arguments[count++] = arg_field(row_terms(call, layers, basis));
        grid.item_rows = STRIP_ROWS;
        grid.weight /= basis == SIMPLEX ? 2 : 4;
    } else if (basis != SIMPLEX && op_is_live(call) && op_device(call)->lanes > 1) {
        grid.item_rows = PILE_ROWS;
    }
    // A kernel to a program, named alike: each is slow to compile, and most graphs need one.
    op_launch(call, program, strchr(program, '/') + 1, grid, arguments, count);
}

const op op_noise = {
    .name = "noise",
    .summary = "Fractal noise: hills, ridges and the raw material of most terrain.",
    .frozen = true,
    .revision = 1,
    OP_SETTINGS(settings),
    .run = noise_run,
};
