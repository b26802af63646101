// Fractal gradient and value noise (Perlin 2002; simplex after Perlin 2001; ridges after Musgrave).
#include "ops/noise/octaves.h"

enum { PERLIN, SIMPLEX };
enum { FBM };
enum { STRIP_ROWS = 16 };

static const op_setting settings[] = {
    {"basis", OP_CHOICE, OP_CHOICES("perlin", "simplex", "value"),
     .help = "The pattern of one octave."},
    {"fractal", OP_CHOICE, OP_CHOICES("fbm", "ridged", "billow", "pingpong"),
     .help = "Hills either side of 0, or from 0 up: sharp crests, round lumps, or folds."},
    OCTAVE_SETTINGS(2000, 400, 8),
    {"period", OP_PAIR, "m", 0.01, FARTHEST_METRES, .initial_json = "1000", .optional = true,
     .help = "Repeats after this distance; left out, it never does."},
};

static void noise_run(op_call *call)
{
    int basis = op_integer(call, "basis");
    int fractal = op_integer(call, "fractal");
    octaves layers = octaves_of(call, fractal == FBM ? OCTAVES_CENTRED : OCTAVES_BOUNDED);
    const node_value *period = node_value_of(call->node, "period");
    op_grid grid = weighing(each_vector(call->domain.window), 2.0 * octaves_count(layers));
    const char *program = "noise/anywhere";
    const char *kernel = basis == SIMPLEX ? "simplex_anywhere" : "square_anywhere";
    if (period->given) {
        layers.wrap_x = octaves_wrap(period->numbers[0]);
        layers.wrap_y = octaves_wrap(period->numbers[1]);
        program = "noise/periodic";
        kernel = "periodic_noise";
        grid.weight *= 10;
    } else if (basis != SIMPLEX && !call->domain.positions) {
        program = "noise/rows";
        kernel = basis == PERLIN && fractal == FBM ? "perlin_fbm_rows" : "noise_rows";
        grid.item_rows = STRIP_ROWS;
        grid.weight /= 4;
    }
    OP_LAUNCH(call, program, kernel, grid, arg_positions(call),
              arg_field(op_output(call, "output")), arg_setting(call, "amplitude"),
              PASS_OCTAVES(layers), arg_int(basis), arg_int(fractal));
}

const op op_noise = {
    .name = "noise",
    .summary = "Fractal noise: hills, ridges and the raw material of most terrain.",
    .frozen = true,
    .revision = 1,
    OP_SETTINGS(settings),
    .run = noise_run,
};
