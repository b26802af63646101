// Orographic rain. The wind veers from day to day, and eddies mix the air sideways. The first
// widens a rain shadow in proportion to its length, and the second blends the shadows of the
// several winds.
#include "launchers/erosion/rain/rainfall.h"
#include "base/maths.h"
#include "kernels/erosion/rain/lib/front.h"
#include "launchers/erosion/rain/air.h"
#include "ops/erosion/grain.h"
#include "ops/filters/smoothing.h"
#include "ops/seams.h"
#include "ops/sheet.h"
#include "ops/solution.h"
#include "ops/stretch.h"

#include <math.h>

// The share of the days on which each wind blows: a bell with a deviation of about 14 degrees.
static const float DAYS[] = {0.03f, 0.07f, 0.12f, 0.18f, 0.2f, 0.18f, 0.12f, 0.07f, 0.03f};
enum { WINDS = COUNT_OF(DAYS), PREVAILING = WINDS / 2 };
#define DEGREES_BETWEEN_WINDS 7.0
// After this many halvings as good as nothing is left, and it is still far from a denormal.
#define MOST_HALVINGS 30

// Air that comes round a closed world has forgotten how it started after this many halvings, or
// else has settled after this many laps.
#define FORGETTING 24
#define MOST_LAPS 8

enum { USUAL_CELLS = 160, RAIN_SLOT = 1 };

static const op_setting settings[] = {
    OP_INPUT("Heights that the wind crosses. Give the sea a level surface."),
    {"direction", OP_NUMBER, "degrees", 0, 360, 270,
     .help = "The bearing that the wind is mostly from."},
    {"lift", OP_NUMBER, "m", 1, 1e5, 300,
     .help = "A sudden rise of this height doubles the rain, and a fall of it halves the rain."},
    {"drift", OP_NUMBER, "m", 1, 1e6, 1500, .help = "How far cloud travels as half of it falls."},
    {"recovery", OP_NUMBER, "m", 1, 1e7, 20000,
     .help = "How far dried air travels as it regains half of its moisture."},
    {"grain", OP_NUMBER, "m", 0, 1e6,
     .help = "The size of a cell; the air ignores smaller hills. 0 takes 1/160 of the world."},
    OP_MASK,
};

static const op_port ports[] = {
    {"output", OP_FIELD, .help = "Relative rainfall, 1 on a plain: the rain of erode and flow."},
};

static window rainfall_window(const node *self, const world *place)
{
    double grain = node_number(self, "grain");
    if (!place->planet) {
        return grain_window(place, grain, USUAL_CELLS);
    }
    // A bearing is the same way all over a map of longitude and latitude.
    double rows = grain > 0 ? PI * place->planet->radius / grain : USUAL_CELLS / 2.0;
    int64_t count = llrint(fmin(fmax(rows, 2), INT32_MAX / 2.0));
    return graticule_window(place, 2 * count, count);
}

static float kept_over(const op_call *call, const char *halving_distance, double metres)
{
    return (float)exp2_portable(-fmin(metres / op_number(call, halving_distance), MOST_HALVINGS));
}

static int32_t steps_across(const op_call *call, int64_t lines, bool wraps, double advance)
{
    double memory = fmax(op_number(call, "drift"), op_number(call, "recovery"));
    double early = fmin(ceil(FORGETTING * memory / advance) + 1, MOST_LAPS * (double)lines);
    return (int32_t)fmin((double)lines + (wraps ? early : 0), INT32_MAX);
}

static air_front front_of(const op_call *call, window area, int wind)
{
    lattice grid = area.lattice;
    bool wraps[] = {call->world->wraps[0] || call->world->planet, call->world->wraps[1]};
    double veer = (wind - PREVAILING) * DEGREES_BETWEEN_WINDS;
    double bearing = op_number(call, "direction") + veer;
    double east = -sin_degrees(bearing) / lattice_spacing_x(grid);
    double south = cos_degrees(bearing) / lattice_spacing_y(grid);
    bool crosses_columns = fabs(east) >= fabs(south);
    double onward = crosses_columns ? east : south, sideways = crosses_columns ? south : east;
    // In metres, how far a step takes the air with the prevailing wind.
    double advance = cos_degrees(veer) / fabs(onward);
    return (air_front){crosses_columns,
                       onward < 0,
                       wraps[crosses_columns],
                       steps_across(call, crosses_columns ? area.columns : area.rows,
                                    wraps[!crosses_columns], advance),
                       (float)(sideways / fabs(onward)),
                       kept_over(call, "drift", advance),
                       kept_over(call, "recovery", advance),
                       DAYS[wind]};
}

static void blow_across(op_call *call, field rain)
{
    window area = rain.window;
    field ground = smoothed_input(call, "input", area, 4 * lattice_spacing(area.lattice));
    field stretch = op_map_stretch(call, area);
    air_front fronts[WINDS];
    int64_t steps = 0;
    for (int wind = 0; wind < WINDS; wind++) {
        fronts[wind] = front_of(call, area, wind);
        steps = greater(steps, fronts[wind].steps);
    }
    window lines = {area.lattice, 0, 0, greater(area.columns, area.rows), WINDS};
    device_buffer *winds = op_upload(call, fronts, sizeof fronts), *air[2];
    for (size_t i = 0; i < COUNT_OF(air); i++) {
        air[i] = op_buffer(call, (size_t)window_samples(lines) * PARCEL_FLOATS * sizeof(float));
    }
    device_buffer *shares = op_buffer(call, (size_t)window_samples(area) * WINDS * sizeof(float));
    for (int32_t line = 0; line < steps && op_is_live(call); line++) {
        launch_advance_air(call, weighing(each_cell(lines), 40), air[line % 2], air[1 - line % 2],
                           shares, ground, field_plane(stretch, 0), field_plane(stretch, 1), winds,
                           arg_size(area), arg_int(line), arg_float(op_number(call, "lift")),
                           arg_int(call->world->planet != NULL));
    }
    launch_sum_winds(call, weighing(each_cell(area), WINDS), rain, shares, arg_int(WINDS));
}

static void rainfall_solve(op_call *call)
{
    window area = call->domain.window;
    field rain = op_scratch(call, area);
    if (has_seams(call)) {
        blow_across(call, field_crop(rain, sheet_interior(call->world, area)));
        seams_mend(call, rain, OP_NEAREST);
    } else {
        blow_across(call, rain);
    }
    op_keep_field(call, RAIN_SLOT, rain);
}

static void rainfall_run(op_call *call)
{
    launch_rain_port(call, each_vector(call->domain.window), op_output(call, "output"),
                     grain_result(call, RAIN_SLOT, OP_CUBIC), op_input(call, "input"),
                     fading_out(call, op_input(call, "mask")));
}

const op op_rainfall = {
    .name = "rainfall",
    .summary = "Finds the wet windward slopes and the rain shadow behind them.",
    .reach = OP_WORLD,
    .revision = 2,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = rainfall_solve,
    .solved_window = rainfall_window,
    .solve_bytes = 60,
    .solve_work = 40 * WINDS,
    .run = rainfall_run,
    .sample = "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 2400, "
              "\"amplitude\": 500}, \"sample\": {\"op\": \"rainfall\", \"input\": \"@hills\", "
              "\"grain\": 48}}}",
};
