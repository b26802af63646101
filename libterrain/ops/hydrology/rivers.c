#include "ops/hydrology/drainage.h"
#include "ops/sampling.h"
#include "ops/shapes/ports.h"

#include <math.h>
#include <stdlib.h>

// The default catchment, as a share of the world.
static const double USUAL_CATCHMENT = 1.0 / 300;

static const char program[] = "hydrology/rivers";

static const op_setting settings[] = {
    OP_INPUT("Heights to cut rivers into. Erode or fill them first, or rivers leave hollows "
             "through slots."),
    {"catchment", OP_NUMBER, "m2", 0, 1e14,
     .help = "The area that it takes to feed a river; 0 takes a 300th of the world."},
    {"width", OP_NUMBER, "m", 0.01, 1e4, 5,
     .help = "A river's width at its source. It doubles with four times the area."},
    {"depth", OP_NUMBER, "m", 0, 1e3, 1.5,
     .help = "A river's depth at its source. It doubles with sixteen times the area."},
    {"rain", OP_FIELD, .min = 0, .max = 100, .initial = 1, .help = "Relative rainfall."},
    {"sea_level", OP_NUMBER, "m", .optional = true,
     .help = "Rivers end at this height. Without it they run to the border."},
    OP_MASK,
    OP_CELL,
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "The heights with the beds cut in.", .reshapes_input = true},
    {"depth", OP_FIELD, "m", .help = "The depth of the water.", .interpolation = OP_LINEAR,
     .zero_outside = true},
    {"mask", OP_FIELD, .min = 0, .max = 1, .help = "1 on water and 0 on land.",
     .interpolation = OP_LINEAR, .zero_outside = true},
    {"paths", OP_SHAPES,
     .help = "A line from each source to the river it joins, with the water's height and width."},
};

typedef struct {
    field receivers;
    // Of the water's surface.
    field levels;
    // Width over that at a source; 0 off the rivers.
    field size;
} network;

// The same on the host, where rows are packed.
typedef struct {
    int32_t *receivers;
    float *levels, *size;
    uint8_t *marks;
} host_network;

enum { IS_FED = 1, IS_TRACED = 2 };
enum { CELLS_PER_LOOK = 1 << 20 };

static int64_t receiver_of(const network *rivers, const host_network *host, int64_t cell)
{
    int64_t pitch = rivers->receivers.pitch;
    int64_t index = host->receivers[cell];
    return index / pitch * rivers->size.window.columns + index % pitch;
}

static void trace(const network *rivers, host_network *host, int64_t cell, double width,
                  shapes_builder *lines)
{
    window area = rivers->size.window;
    shapes_begin(lines, SHAPE_LINE);
    for (;;) {
        shapes_add(lines, (shape_vertex){coordinate_to_metres(window_x(area, cell % area.columns)),
                                         coordinate_to_metres(window_y(area, cell / area.columns)),
                                         host->levels[cell], (float)(width * host->size[cell]),
                                         (uint64_t)cell});
        int64_t next = receiver_of(rivers, host, cell);
        if (next == cell || host->marks[cell] & IS_TRACED) {
            return;
        }
        host->marks[cell] |= IS_TRACED;
        cell = next;
    }
}

static bool goes_on(op_call *call, int64_t cell, int64_t cells)
{
    return cell < cells && (cell % CELLS_PER_LOOK || op_may_continue(call));
}

static void trace_all(op_call *call, const network *rivers, host_network *host, int64_t cells)
{
    for (int64_t cell = 0; goes_on(call, cell, cells); cell++) {
        if (host->size[cell] > 0) {
            host->marks[receiver_of(rivers, host, cell)] = IS_FED;
        }
    }
    shapes_builder lines = {0};
    for (int64_t cell = 0; goes_on(call, cell, cells); cell++) {
        if (host->size[cell] > 0 && !host->marks[cell]) {
            trace(rivers, host, cell, op_number(call, "width"), &lines);
        }
    }
    op_keep_shapes(call, op_port_index(call->node->op, "paths"), &lines);
}

static void keep_paths(op_call *call, const network *rivers)
{
    size_t cells = (size_t)window_samples(rivers->size.window);
    host_network host = {calloc(cells, sizeof(int32_t)), calloc(cells, sizeof(float)),
                         calloc(cells, sizeof(float)), calloc(cells, 1)};
    if (!host.receivers || !host.levels || !host.size || !host.marks) {
        fail_no_memory(op_error(call));
    } else if (op_read_field(call, rivers->receivers, host.receivers) &&
               op_read_field(call, rivers->levels, host.levels) &&
               op_read_field(call, rivers->size, host.size)) {
        trace_all(call, rivers, &host, (int64_t)cells);
    }
    free(host.receivers);
    free(host.levels);
    free(host.size);
    free(host.marks);
}

static field route_to_sea(op_call *call, field input)
{
    drainage_options options = {.is_random = true, .drops_outlets = true};
    if (node_value_of(call->node, "sea_level")->given) {
        options.outlets = op_scratch(call, input.window);
        OP_LAUNCH(call, program, "mark_sea_floor", each_cell(input.window),
                  arg_field(options.outlets), arg_field(input),
                  arg_float(op_number(call, "sea_level")));
    }
    return drainage_route(call, input, options);
}

// Spreads each river cell's index as far as its banks reach.
static void find_nearest(op_call *call, field *nearest, field size, double radius)
{
    window area = size.window;
    float least;
    float largest = 0;
    op_extremes(call, size, &least, &largest);
    double cell = fmin(lattice_spacing_x(area.lattice), lattice_spacing_y(area.lattice));
    double reach = 3 * fmax(radius * largest, lattice_spacing(area.lattice) / 2) / cell;
    reach = fmin(reach, (double)greater(area.columns, area.rows));
    field nearer = op_scratch(call, area);
    for (int32_t jump = 1 << ilogb(reach); jump; jump /= 2) {
        OP_LAUNCH(call, program, "find_nearest", weighing(each_cell(area), 96), arg_field(nearer),
                  arg_field(*nearest), arg_field(size), arg_spacing(area), arg_float(radius),
                  arg_int(jump));
        swap_fields(nearest, &nearer);
    }
    op_drop(call, nearer.buffer);
}

static void solve(op_call *call)
{
    field input = op_input(call, "input");
    window area = input.window;
    network rivers = {route_to_sea(call, input), .size = op_scratch(call, area)};
    rivers.levels = drainage_breach(call, rivers.receivers, input);
    field cells = drainage_gather(call, rivers.receivers, op_input(call, "rain"));
    double catchment = op_number(call, "catchment") / cell_area(area);
    double least_cells = catchment > 0 ? catchment : USUAL_CATCHMENT * window_samples(area);
    field nearest = op_scratch(call, area);
    // Two cells, or every cell of the sea would be a source.
    OP_LAUNCH(call, program, "start_rivers", each_cell(area), arg_field(nearest),
              arg_field(rivers.size), arg_field(cells), arg_field(input),
              arg_float(fmax(least_cells, 2)));
    op_drop(call, cells.buffer);
    double radius = op_number(call, "width") / 2;
    find_nearest(call, &nearest, rivers.size, radius);
    OP_LAUNCH(call, program, "cut_channels", weighing(each_cell(area), 48),
              arg_field(op_output(call, "output")), arg_field(op_output(call, "depth")),
              arg_field(op_output(call, "mask")), arg_field(input),
              arg_field(op_input(call, "mask")), arg_field(nearest), arg_field(rivers.size),
              arg_field(rivers.levels), arg_spacing(area), arg_float(radius),
              arg_float(op_number(call, "depth")));
    keep_paths(call, &rivers);
    op_keep_original(call, input);
}

const op op_rivers = {
    .name = "rivers",
    .summary = "Cuts rivers that run downhill from source to sea, and widen as they go.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = solve,
    .solve_bytes = 44,
    .solve_work = 280,
    .sample =
        "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 2000, \"amplitude\": 300},"
        " \"worn\": {\"op\": \"erode\", \"input\": \"@hills\"},"
        " \"sample\": {\"op\": \"rivers\", \"input\": \"@worn\"}}}",
};
