// Exact Euclidean distance in linear time, down the columns and then along the rows: Meijster,
// Roerdink and Hesselink, "A General Algorithm for Computing Distance Transforms in Linear Time".
#include "launchers/sdf/mask.h"
#include "base/maths.h"
#include "kernels/sdf/lib/parabola.h"
#include "ops/beyond.h"
#include "ops/close_up.h"
#include "ops/contour.h"
#include "ops/directions.h"
#include "ops/sampling.h"
#include "ops/seams.h"

#include <math.h>

// Rows in a launch: few for columns, so that a CPU reads a few streams at a time; and for rows as
// many as fill the device, since each needs room for its parabolas.
enum { COLUMN_BAND = 32, CPU_ROW_BAND = 256, GPU_ROW_BAND = 1024 };

// A sample costs several passes here, since each row is in another page.
enum { STRIDED_WEIGHT = 8 };

// A square of fewer than half this many of the world's cells a side gets this many of its own.
enum { SQUARE_CELLS = 256 };

static void scan_columns(op_call *call, field gaps, field input)
{
    int64_t rows = gaps.window.rows;
    op_grid grid = {gaps.window.columns, 1, 0, 1, STRIDED_WEIGHT * COLUMN_BAND};
    for (int64_t first = 0; first < rows; first += COLUMN_BAND) {
        launch_gaps_from_north(
            call, grid, gaps, input, arg_float(op_number(call, "threshold")),
            arg_int2((int32_t)first, (int32_t)lesser(first + COLUMN_BAND, rows)));
    }
    for (int64_t end = rows - 1; end > 0; end -= COLUMN_BAND) {
        launch_gaps_from_south(call, grid, gaps,
                               arg_int2((int32_t)greater(end - COLUMN_BAND, 0), (int32_t)end));
    }
}

// A work-item takes a row. On a GPU it has a warp to itself, so that none waits for another's
// loops.
static void scan_rows(op_call *call, field result, field input, const double cell[2])
{
    window area = result.window;
    int64_t band =
        lesser(op_device(call)->kind == DEVICE_GPU ? GPU_ROW_BAND : CPU_ROW_BAND, area.rows);
    device_buffer *room = op_buffer(call, (size_t)(band * area.columns) * sizeof(parabola));
    double across = cell[0], down = cell[1];
    double squared_aspect = down * down / (across * across);
    field sifted = op_scratch(call, window_part(area, 0, 0, area.columns, band));
    for (int64_t first = 0; first < area.rows; first += band) {
        window part = window_part(area, 0, first, area.columns, band);
        sifted.window = part;
        launch_sift_gaps(call, weighing(each_vector(part), 2), sifted, field_crop(result, part),
                         arg_float(squared_aspect));
        launch_distances_along_rows(call,
                                    ((op_grid){part.columns, part.rows, (int)part.columns, 1, 15}),
                                    field_crop(result, part), sifted, field_crop(input, part), room,
                                    arg_float4(across, down, squared_aspect, FARTHEST_METRES));
    }
}

// Metres of ground across and down a cell. On a planet, those at `around`.
static void measure_cell(const op_call *call, window area, double cell[2])
{
    cell[0] = lattice_spacing_x(area.lattice);
    cell[1] = lattice_spacing_y(area.lattice);
    if (call->world->planet) {
        const double *middle = node_value_of(call->node, "around")->numbers;
        int chart = chart_of(call->world, area);
        bool is_face = chart != CHART_GRATICULE;
        double scale = is_face ? chart_scale(direction_of_degrees(middle[0], middle[1]), chart) : 1;
        cell[0] *= is_face ? scale : cos_degrees(middle[1]);
        cell[1] *= scale;
    }
}

static field distances_on(op_call *call, window area)
{
    field input = op_input_on(call, "input", area), result = op_scratch(call, area);
    if (op_is_live(call)) {
        double cell[2];
        measure_cell(call, area, cell);
        scan_columns(call, result, input);
        scan_rows(call, result, input, cell);
    }
    return result;
}

// Nothing on a wrapping map is more than half of it away.
static field distances_round_map(op_call *call)
{
    const world *place = call->world;
    window sheet = call->domain.window;
    window wide = window_grow(sheet, place->wraps[0] ? sheet.columns / 2 : 0,
                              place->wraps[1] ? sheet.rows / 2 : 0);
    return op_clone(call, field_crop(distances_on(call, wide), sheet));
}

static field distances_on_planet(op_call *call)
{
    field sides = op_scratch(call, call->domain.window);
    launch_mark_sides(call, each_vector(sides.window), sides, op_input(call, "input"),
                      arg_float(op_number(call, "threshold")));
    return distance_to_contour(call, sides, 0);
}

static window square_on_face(const world *place, direction middle, double within)
{
    int face = face_owning(middle);
    double at[2], half = within / chart_scale(middle, face);
    coordinate origin[2],
        step = coordinate_from_metres(fmax(2 * half / SQUARE_CELLS, FINEST_SPACING));
    chart_place(place, face, middle, at);
    chart_origin(face, origin);
    lattice grid = {origin[0] + coordinate_from_metres(at[0] - half) + step / 2,
                    origin[1] + coordinate_from_metres(at[1] + half) - step / 2, step, step};
    return (window){grid, 0, 0, SQUARE_CELLS, SQUARE_CELLS};
}

// One face holds all that is near a pole. Elsewhere longitude and latitude are a fair grid, unless
// the square is vast.
static window square_on_planet(const node *self, const world *place, const double box[4],
                               window whole)
{
    const double polar = 50, *middle = node_value_of(self, "around")->numbers;
    double within = node_number(self, "within");
    if (2 * within / lattice_spacing_y(whole.lattice) >= SQUARE_CELLS / 2.0) {
        return whole;
    }
    if (fmax(box[1], -box[3]) > polar) {
        return square_on_face(place, direction_of_degrees(middle[0], middle[1]), within);
    }
    bool is_fair = 90 - fmax(-box[1], box[3]) > 1.5 * (box[3] - box[1]);
    return is_fair ? box_window(place, box, SQUARE_CELLS) : whole;
}

// It keeps the world's samples if it can, and never has many more than the world.
static window square_on_flat(const world *place, const double box[4], window whole)
{
    bounds square = {coordinate_from_metres(box[0]), coordinate_from_metres(box[1]),
                     coordinate_from_metres(box[2]), coordinate_from_metres(box[3])};
    if (box_cells(place, box, lattice_spacing(whole.lattice)) < SQUARE_CELLS / 2.0) {
        return box_window(place, box, SQUARE_CELLS);
    }
    bounds near =
        bounds_intersection(square, bounds_grow(place->bounds, bounds_longer_side(place->bounds)));
    near = bounds_are_empty(near) ? square : near;
    double most = fmax(2.25 * window_samples(whole), 4.0 * SQUARE_CELLS * SQUARE_CELLS);
    window area = window_covering(whole.lattice, near, 0);
    while (window_samples(area) > most) {
        area.lattice.step_x *= 2;
        area.lattice.step_y *= 2;
        area = window_covering(area.lattice, near, 0);
    }
    return window_is_within_reach(area) ? area : whole;
}

static window measured_window(const node *self, const world *place)
{
    window whole = op_whole_window(self, place);
    if (node_number(self, "within") == 0 || place->wraps[0] || place->wraps[1]) {
        return whole;
    }
    const double *middle = node_value_of(self, "around")->numbers;
    double box[] = {middle[0], middle[1], middle[0], middle[1]};
    box_grow(place, box, node_number(self, "within"));
    return place->planet ? square_on_planet(self, place, box, whole)
                         : square_on_flat(place, box, whole);
}

static void solve_mask(op_call *call)
{
    op_give(call, "output",
            !has_seams(call)      ? distances_on(call, call->domain.window)
            : call->world->planet ? distances_on_planet(call)
                                  : distances_round_map(call));
}

// Longitudes count from the square's middle, so that it may lie across any meridian.
static positions_argument positions_by_square(op_call *call, window area)
{
    if (chart_of(call->world, area) != CHART_GRATICULE) {
        return arg_home_positions(call, call->domain);
    }
    coordinate origin[2];
    chart_origin(CHART_GRATICULE, origin);
    coordinate middle = window_x(area, area.columns / 2);
    double radians = coordinate_to_metres(middle - origin[0]) / call->world->planet->radius;
    origin[0] = middle;
    return arg_graticule_positions(call, call->domain, compass_at(radians * (180 / PI), 0), origin);
}

static field sample_mask(op_call *call, size_t port)
{
    window area = op_solved_window(call->node, call->world);
    field solved = op_solution(call)->fields[port];
    if (call->world->planet && chart_of(call->world, area) != CHART_SHEET) {
        positions_argument at = positions_by_square(call, area);
        field distances = op_interpolate_at(call, solved, OP_LINEAR, call->domain.window, at);
        return op_extend_distances(call, distances, at, area);
    }
    field distances = op_resample(call, solved, OP_LINEAR);
    return op_reaches_past(call, window_bounds(area))
               ? op_extend_distances(call, distances, arg_positions(call), area)
               : distances;
}

static const op_setting settings[] = {
    OP_INPUT("A mask, or heights."),
    {"threshold", OP_NUMBER, .initial = 0.5, .help = "The shape is where the input exceeds this."},
    OP_CELL,
    {"around", OP_POSITION, "m", .initial_json = "[0, 0]", .help = "The middle of `within`."},
    {"within", OP_NUMBER, "m", 0, 1e8,
     .help = "The shape lies this near to `around`, so it is measured there: on finer cells if it "
             "is small, and beyond the world too. 0, and a wrapping map, measure the world."},
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m",
     .help = "Distance to the shape's edge, which lies half a cell beyond its samples; negative "
             "inside.",
     .interpolation = OP_LINEAR},
};

const op op_sdf_mask = {
    .name = "sdf_mask",
    .summary = "Exact signed distance to where a field exceeds a threshold.",
    .reach = OP_WORLD,
    .revision = 2,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = solve_mask,
    .solved_window = measured_window,
    .sample_port = sample_mask,
    .solve_bytes = 16,
    .solve_work = 17,
    .sample = "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 2500, "
              "\"amplitude\": 260, \"octaves\": 5}, \"sample\": {\"op\": \"sdf_mask\", "
              "\"input\": \"@hills\", \"threshold\": 20}}}",
};
