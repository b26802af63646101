// Land and ocean from plate tectonics. `solve` works out the broad forms on an overview, and `run`
// adds all that is finer at each sample, so that a coast is as sharp from 1 km as from orbit.
#include "launchers/geography/continents.h"
#include "ops/beyond.h"
#include "ops/erosion/grain.h"
#include "ops/geography/continents/tectonics.h"
#include "ops/globe.h"
#include "ops/solution.h"

enum { LAND_SLOT = OP_MOST_PORTS, PAST_SLOT, LEVEL_SLOT, PLANES = 34 };

// Metres on the Earth, which the settings `height` and `depth` take the place of.
#define USUAL_HEIGHT 6000.0
#define USUAL_DEPTH 4500.0
// Square radii of a flat world for each plate that carries land.
#define PLATE_AREA 0.8
// The continents' area, shelves and overlaps included, over that of their land.
#define CRUST_PER_LAND 1.25

static const op_setting settings[] = {
    {"land", OP_NUMBER, NULL, 0, 1, 0.3, .optional = true,
     .help = "The share of the world above the sea. Without it 0.3, or what `coasts` has."},
    {"coasts", OP_FIELD, .optional = true,
     .help = "A rough map, 1 on land and 0 at sea, instead of the random one."},
    {"plates", OP_INTEGER, NULL, 1, MOST_LAND_PLATES - 1, 7, .optional = true,
     .help = "How many plates carry land. Without it 7 on a planet, 5 on a map that wraps, and "
             "else 3."},
    {"drift", OP_NUMBER, NULL, 0, 1, 1, .optional = true,
     .help = "0 keeps one supercontinent, and 1 scatters its pieces. Without it 1, or 0.3 on a map "
             "that does not wrap."},
    {"roughness", OP_NUMBER, NULL, 0, 3, 1, .help = "How ragged the coasts are."},
    {"height", OP_NUMBER, "m", 1, 1e5, USUAL_HEIGHT, .optional = true,
     .help = "About that of the greatest ranges. Without it the Earth's, or less in a world under "
             "3,000 km wide."},
    {"depth", OP_NUMBER, "m", 1, 1e5, USUAL_DEPTH, .optional = true,
     .help = "About that of the ocean's plains. Without it the Earth's, or less in a world under "
             "500 km wide."},
    {"sea_level", OP_NUMBER, "m", -1e5, 1e5, .help = "The height of the coasts."},
    OVERVIEW_GRAIN,
    OP_OWN_SEED,
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "Heights of the land and of the sea's floor."},
    {"uplift", OP_FIELD, "m", .help = "How far the young ranges still rise: the uplift of erode."},
    {"hardness", OP_FIELD, NULL, 0, 1,
     .help = "High in old shields and low in basins: the hardness of erode."},
    {"relief", OP_FIELD, "m",
     .help = "How far ridges stand above the rivers between them: the relief of tributaries."},
    {"plate", OP_FIELD, .help = "The number of the plate, from 0.", .interpolation = OP_NEAREST},
    {"convergence", OP_FIELD, NULL, -1, 1,
     .help = "Up to 1 near where plates meet, and down to -1 where they part."},
};

static int land_plates(const op_call *call)
{
    const world *place = call->world;
    int usual = place->planet ? 7 : place->wraps[0] || place->wraps[1] ? 5 : 3;
    return (int)op_number_or(call, "plates", usual);
}

// The metres that stand for the Earth's radius. A flat world is a model of part of a planet.
static double radius_in_metres(const op_call *call)
{
    if (call->world->planet) {
        return call->world->planet->radius;
    }
    double width = flat_side(call->world, 0), height = flat_side(call->world, 1);
    double side = fmax(sqrt(width * height), fmax(width, height) / 2);
    return side / sqrt(PLATE_AREA * land_plates(call));
}

// Heights over the Earth's. Those of a small world fall more slowly than its size, as those of
// real islands do.
static double stature(const op_call *call)
{
    double suited = USUAL_HEIGHT * fmin(sqrt(3 * radius_in_metres(call) / EARTH_RADIUS), 1);
    return op_number_or(call, "height", suited) / USUAL_HEIGHT;
}

// Depths over the Earth's. In a small world they shrink too, or its shelves would end in cliffs.
static double deepness(const op_call *call)
{
    double suited = USUAL_DEPTH * fmin(sqrt(20 * radius_in_metres(call) / EARTH_RADIUS), 1);
    return op_number_or(call, "depth", suited) / USUAL_DEPTH;
}

static void launch_heights(op_call *call, field heights, field places, field table,
                           float4_argument levels, double spacing)
{
    launch_continents_height(call, weighing(each_vector(places.window), 120), heights, places,
                             table, arg_table_size(table),
                             arg_periods(call, radius_in_metres(call)), levels,
                             arg_float(spacing / radius_in_metres(call)), arg_seed(call));
}

// The coasts already hold about the right share. Islands and the finest bays change it a little.
static double level_for_share(tectonics *self, field table, double share)
{
    // Metres: no ground between the overview's cells is this much beyond all of them.
    const double beyond = 3000;
    op_call *call = self->map.call;
    field heights = op_scratch(call, call->domain.window);
    launch_heights(call, heights, self->places, table, arg_float4(0, 0, 1, 1), 0);
    op_read_field(call, heights, self->spare[0]);
    double level = overview_level_under(&self->map, self->spare[0], share);
    return level + beyond * ((share == 0) - (share == 1));
}

static void build(tectonics *self)
{
    op_call *call = self->map.call;
    self->is_drawn = node_value_of(call->node, "coasts")->given;
    double share = op_number_or(call, "land", self->is_drawn ? NAN : op_number(call, "land"));
    // The share is rounded until the end, so that a little more land is the same world with its
    // coasts moved.
    if (self->is_drawn) {
        share_out_drawn_land(self);
    } else {
        break_supercontinent(self, CRUST_PER_LAND * rint(10 * share) / 10);
    }
    lay_coasts(self);
    move_coasts(self, share < 0.1 || share > 0.9 ? share : rint(20 * share) / 20);
    op_progress(call, 0.3);
    fit_plates(self);
    op_progress(call, 0.5);
    raise_relief(self);
    move_coasts(self, share);
    table_keep(&self->map, PAST_SLOT, self->past);
    field table = table_keep(&self->map, LAND_SLOT, self->land);
    keep_number(call, LEVEL_SLOT, isnan(share) ? 0 : level_for_share(self, table, share));
}

static void solve(op_call *call)
{
    tectonics self = {.land_plates = land_plates(call)};
    if (overview_open(&self.map, call, radius_in_metres(call), PLANES)) {
        self.places = places_of(call, self.map.unit);
        for (size_t i = 0; i < RECORD_FLOATS; i++) {
            self.land[i] = overview_plane(&self.map);
            self.past[i] = i <= PAST_PLATE ? overview_plane(&self.map) : NULL;
        }
        for (size_t i = 0; i < COUNT_OF(self.spare); i++) {
            self.spare[i] = overview_plane(&self.map);
        }
        build(&self);
    }
    overview_close(&self.map);
}

// Beyond a flat world lies open ocean, in which the edge's ridges and trenches end.
static void end_in_ocean(op_call *call, const char *port, field samples, double ocean)
{
    if (op_wants(call, port)) {
        field outside = field_constant(call->domain.window, (float)ocean);
        op_give(call, port, op_faded_beyond_world(call, samples, outside));
    }
}

static void run(op_call *call)
{
    double unit = radius_in_metres(call);
    field places = places_of(call, unit), land = table_kept(call, LAND_SLOT);
    if (op_wants(call, "output")) {
        field heights = op_output(call, "output");
        launch_heights(call, heights, places, land,
                       arg_float4(kept_number(call, LEVEL_SLOT), op_number(call, "sea_level"),
                                  stature(call), deepness(call)),
                       lattice_spacing_y(places.window.lattice));
        end_in_ocean(call, "output", heights,
                     op_number(call, "sea_level") - USUAL_DEPTH * deepness(call));
    }
    if (op_wants(call, "relief")) {
        field relief = op_output(call, "relief");
        launch_continents_relief(call, weighing(each_vector(places.window), 30), relief, places,
                                 land, arg_table_size(land), arg_periods(call, unit),
                                 arg_float(stature(call)), arg_uint(call->node->seed + 48));
        end_in_ocean(call, "relief", relief, 0);
    }
    if (op_wants(call, "uplift") || op_wants(call, "hardness") || op_wants(call, "plate") ||
        op_wants(call, "convergence")) {
        field table = table_kept(call, PAST_SLOT);
        field uplift = op_output(call, "uplift"), convergence = op_output(call, "convergence");
        launch_continents_history(call, weighing(each_vector(places.window), 20), uplift,
                                  op_output(call, "hardness"), op_output(call, "plate"),
                                  convergence, places, table, arg_table_size(table),
                                  arg_float(stature(call)));
        end_in_ocean(call, "uplift", uplift, 0);
        end_in_ocean(call, "convergence", convergence, 0);
    }
}

const op op_continents = {
    .name = "continents",
    .summary = "Makes continents, ranges, island arcs and ocean floors from moving plates.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = solve,
    .solved_window = overview_window,
    .solve_bytes = 280,
    .solve_work = 2000,
    .run = run,
    .sample = "{\"nodes\": {\"sample\": {\"op\": \"continents\", \"land\": 0.4, \"depth\": 150,"
              " \"height\": 300, \"grain\": 48}}}",
};
