#include "base/observer.h"
#include "ops/shapes/polyline.h"
#include "ops/shapes/ports.h"
#include "ops/shapes/route_search.h"

#include <math.h>
#include <stdlib.h>

// The cell nearest a stop; -1, with the call failed, if a road cannot be there.
static int32_t cell_of_stop(op_call *call, const route_map *map, polyline stops, size_t index)
{
    shape_vertex stop = polyline_vertex(stops, index);
    window area = call->domain.window;
    double column = (stop.x - coordinate_to_metres(window_x(area, 0))) / map->spacing_x;
    double row = (coordinate_to_metres(window_y(area, 0)) - stop.y) / map->spacing_y;
    const char *problem = "lies outside the world";
    if (column >= -1 && column <= map->columns && row >= -1 && row <= map->rows) {
        int32_t cell = (int32_t)fmin(fmax(rint(row), 0), map->rows - 1) * map->columns +
                       (int32_t)fmin(fmax(rint(column), 0), map->columns - 1);
        if (!route_is_closed(map, cell)) {
            return cell;
        }
        problem = "lies on no-data, or where `avoid` is 1";
    }
    node_fail(call->node, "points", op_error(call), TERRAIN_BAD_INPUT, "point %zu, at (%g, %g), %s",
              index % stops.count + 1, stop.x, stop.y, problem);
    return -1;
}

static void find_leg(op_call *call, const route_map *map, route_search *search, polyline stops,
                     size_t leg, route_cells *found)
{
    route_leg wanted = {cell_of_stop(call, map, stops, leg)};
    wanted.goal = wanted.start < 0 ? -1 : cell_of_stop(call, map, stops, leg + 1);
    if (wanted.goal < 0 || !route_search_find(search, wanted, found, op_error(call)) ||
        found->count) {
        return;
    }
    wanted.may_exceed = true;
    if (!route_search_find(search, wanted, found, op_error(call))) {
        return;
    }
    size_t next = (leg + 1) % stops.count;
    if (found->count) {
        observer_warn(op_observer(call),
                      "%s: no way from point %zu to point %zu stays under %g%% on the ground, so "
                      "the road will need cuttings",
                      call->node->name, leg + 1, next + 1, map->grade * 100);
    } else {
        node_fail(call->node, "avoid", op_error(call), TERRAIN_BAD_INPUT,
                  "every way from point %zu to point %zu is closed; values below 1 only make a "
                  "way dearer",
                  leg + 1, next + 1);
    }
}

static shape_vertex road_vertex(double x, double y)
{
    return (shape_vertex){x, y, .height = NAN};
}

// The road passes through the stops themselves, not the middles of their cells.
static void add_road(op_call *call, const route_map *map, route_search *search, polyline stops,
                     shapes_builder *to)
{
    window area = call->domain.window;
    shapes_begin(to, stops.closed ? SHAPE_RING : SHAPE_LINE);
    for (size_t stop = 0; stop < stops.count && op_has_room(call, "points", to); stop++) {
        shapes_add(to, road_vertex(stops.vertices[stop].x, stops.vertices[stop].y));
        route_cells found = {0};
        if (stop < polyline_segments(stops)) {
            find_leg(call, map, search, stops, stop, &found);
        }
        for (size_t i = 1; i + 1 < found.count; i++) {
            int32_t cell = found.items[found.count - 1 - i];
            shapes_add(to, road_vertex(coordinate_to_metres(window_x(area, cell % map->columns)),
                                       coordinate_to_metres(window_y(area, cell / map->columns))));
        }
        free(found.items);
    }
}

static bool load_route(node *self, const node_loader *loader, terrain_error **error)
{
    (void)loader;
    return node_value_of(self, "avoid")->link.node || node_number(self, "avoid") < 1 ||
           node_fail(self, "avoid", error, TERRAIN_BAD_INPUT,
                     "1 closes the whole world; link a mask");
}

static void solve_route(op_call *call)
{
    window area = call->domain.window;
    float *heights = op_input_on_host(call, "input");
    float *avoid = op_input_on_host(call, "avoid");
    route_map map = {heights,
                     avoid,
                     (int32_t)area.columns,
                     (int32_t)area.rows,
                     lattice_spacing_x(area.lattice),
                     lattice_spacing_y(area.lattice),
                     .grade = op_number(call, "max_grade") / 100,
                     .turn_cost = op_number(call, "turn_cost"),
                     .observer = op_observer(call),
                     .activity = call->node->name};
    route_search *search = route_search_create(&map);
    if (!search) {
        fail_no_memory(op_error(call));
    }
    shapes stops = op_input_shapes(call, "points");
    shapes_builder roads = {0};
    for (size_t part = 0; part < stops.part_count && op_is_live(call); part++) {
        add_road(call, &map, search, polyline_of(stops, part), &roads);
    }
    route_search_free(search);
    free(heights);
    free(avoid);
    op_keep_shapes(call, 0, &roads);
}

static const op_setting settings[] = {
    OP_INPUT("The ground."),
    {"points", OP_SHAPES, .required = true, .help = "The stops, in order."},
    {"max_grade", OP_NUMBER, "%", 0.1, 1000, 10,
     .help =
         "Its steepest rise. If no way stays under it, the least steep is taken, with a warning."},
    {"avoid", OP_FIELD, NULL, 0, 1,
     .help = "1 closes the ground; 0.5 doubles the cost of crossing it, and 0.9 makes it tenfold."},
    {"turn_cost", OP_NUMBER, "m", 0, 1e5, 300,
     .help = "The detour that it would make to save a hairpin."},
    {"cell", OP_NUMBER, "m", 0, COARSEST_SPACING, 12,
     .help = "Spacing to search at, if coarser than the world's; 0 uses the world's."},
};

static const op_port ports[] = {{"path", OP_SHAPES, .help = "The road's course, ready for carve."}};

const op op_path_route = {
    .name = "path_route",
    .summary = "Finds the cheapest road between points under a largest grade.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .load = load_route,
    .solve = solve_route,
    .solve_bytes = 48,
    .solve_work = 500,
    .sample = "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 2500, "
              "\"amplitude\": 260, \"octaves\": 5}, \"stops\": {\"op\": \"points\", "
              "\"points\": [[-1500, -1200], [1400, 1300]]}, \"sample\": {\"op\": \"path_route\", "
              "\"input\": \"@hills\", \"points\": \"@stops\"}}}",
};
