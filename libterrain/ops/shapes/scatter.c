// Dart throwing in an order that a hash fixes for the whole plane: each cell of a global grid has
// one dart, which stays unless an earlier one that stayed is too near. The density then only thins
// them, so painting it never moves a point.
#include "ops/shapes/ports.h"
#include "ops/shapes/random.h"

#include <math.h>
#include <stdlib.h>

enum { CELLS_A_SPACING = 2, BLOCK = 256, MARGIN = 8, SIDE = BLOCK + 2 * MARGIN };
enum { ID_BITS = 26 };
enum { UNDECIDED, STAYS, DROPPED };

// Measured: how many points stay in a square whose side is the spacing.
static const double points_a_square = 0.56;

typedef struct {
    double west, south, east, north;
} region;

// Remembers the darts of one block and its margin.
typedef struct {
    uint32_t seed;
    int64_t column, row;
    uint64_t darts[SIDE * SIDE];
    uint8_t verdicts[SIDE * SIDE];
} board;

static void move_board(board *self, int64_t column, int64_t row)
{
    self->column = column - MARGIN;
    self->row = row - MARGIN;
    for (int i = 0; i < SIDE * SIDE; i++) {
        self->darts[i] = random_bits(self->seed, self->column + i % SIDE, self->row + i / SIDE);
        self->verdicts[i] = UNDECIDED;
    }
}

// -1 if it is off the board.
static int64_t board_index(const board *self, int64_t column, int64_t row)
{
    column -= self->column;
    row -= self->row;
    return column >= 0 && column < SIDE && row >= 0 && row < SIDE ? row * SIDE + column : -1;
}

// Its draws are x, y, the density that it needs and, in the highest bits, its turn.
static uint64_t dart_at(const board *self, int64_t column, int64_t row)
{
    int64_t index = board_index(self, column, row);
    return index < 0 ? random_bits(self->seed, column, row) : self->darts[index];
}

static bool dart_stays(board *self, int64_t column, int64_t row);

static bool is_crowded(board *self, int64_t column, int64_t row)
{
    uint64_t dart = dart_at(self, column, row);
    for (int up = -CELLS_A_SPACING; up <= CELLS_A_SPACING; up++) {
        for (int right = -CELLS_A_SPACING; right <= CELLS_A_SPACING; right++) {
            uint64_t other = dart_at(self, column + right, row + up);
            double dx = right + random_unit(other, 0) - random_unit(dart, 0);
            double dy = up + random_unit(other, 1) - random_unit(dart, 1);
            if ((other < dart) & (dx * dx + dy * dy < CELLS_A_SPACING * CELLS_A_SPACING) &&
                dart_stays(self, column + right, row + up)) {
                return true;
            }
        }
    }
    return false;
}

// A chain of n ever earlier darts has a chance of 1 / n!, so the recursion is shallow.
static bool dart_stays(board *self, int64_t column, int64_t row)
{
    int64_t index = board_index(self, column, row);
    if (index < 0) {
        return !is_crowded(self, column, row);
    }
    if (self->verdicts[index] == UNDECIDED) {
        self->verdicts[index] = is_crowded(self, column, row) ? DROPPED : STAYS;
    }
    return self->verdicts[index] == STAYS;
}

// Until it is thinned, a point's height is the density that it needs.
static void throw_block(board *self, region area, double cell, shapes_builder *to)
{
    const uint64_t id_mask = ((uint64_t)1 << ID_BITS) - 1;
    for (int64_t row = self->row + MARGIN; row < self->row + MARGIN + BLOCK; row++) {
        for (int64_t column = self->column + MARGIN; column < self->column + MARGIN + BLOCK;
             column++) {
            uint64_t dart = dart_at(self, column, row);
            double x = ((double)column + random_unit(dart, 0)) * cell;
            double y = ((double)row + random_unit(dart, 1)) * cell;
            if (x >= area.west && x < area.east && y >= area.south && y < area.north &&
                dart_stays(self, column, row)) {
                uint64_t id = ((uint64_t)row & id_mask) << ID_BITS | ((uint64_t)column & id_mask);
                shapes_add(to, (shape_vertex){x, y, (float)random_unit(dart, 2), 0, id});
            }
        }
    }
}

static void throw_darts(op_call *call, region area, double cell, shapes_builder *to)
{
    board *self = malloc(sizeof *self);
    if (!self) {
        fail_no_memory(op_error(call));
        return;
    }
    self->seed = call->node->seed;
    int64_t west = (int64_t)floor(area.west / cell), east = (int64_t)floor(area.east / cell);
    int64_t south = (int64_t)floor(area.south / cell), north = (int64_t)floor(area.north / cell);
    for (int64_t row = south; row <= north; row += BLOCK) {
        op_progress(call, (double)(row - south) / (double)(north - south + 1));
        for (int64_t column = west; column <= east && op_may_continue(call); column += BLOCK) {
            move_board(self, column, row);
            throw_block(self, area, cell, to);
        }
    }
    free(self);
}

// Neighbouring tiles' regions meet exactly, so that each point is in one of them.
static region region_of(const op_call *call)
{
    window area = call->domain.window;
    bounds edges = window_bounds(area);
    coordinate step_x = call->world->vertex_layout ? 0 : area.lattice.step_x;
    coordinate step_y = call->world->vertex_layout ? 0 : area.lattice.step_y;
    return (region){coordinate_to_metres(edges.west - step_x / 2),
                    coordinate_to_metres(edges.south - step_y / 2),
                    coordinate_to_metres(edges.east - step_x / 2 + step_x),
                    coordinate_to_metres(edges.north - step_y / 2 + step_y)};
}

static void thin_and_drape(op_call *call, shapes thrown, shapes_builder *to)
{
    lattice grid = call->domain.window.lattice;
    float *density = op_input_under(call, "density", grid, thrown.vertices, thrown.vertex_count);
    for (size_t i = 0; density && i < thrown.vertex_count; i++) {
        if (density[i] > thrown.vertices[i].height) {
            shapes_add(to, thrown.vertices[i]);
        }
    }
    free(density);
    bool has_heights = node_value_of(call->node, "height")->given;
    float *heights = op_input_under(call, "height", grid, to->vertices.items, to->vertices.count);
    for (size_t i = 0; heights && i < to->vertices.count; i++) {
        to->vertices.items[i].height = has_heights ? heights[i] : NAN;
    }
    free(heights);
}

static bool check_count(const node *self, double width, double height, const char *where,
                        terrain_error **error)
{
    double spacing = node_number(self, "spacing");
    double expected = points_a_square * (width / spacing + 1) * (height / spacing + 1);
    return expected <= MOST_VERTICES ||
           node_fail(self, "spacing", error, TERRAIN_OVER_LIMIT,
                     "about %.0f points in %s would pass the limit of %d; raise the spacing",
                     expected, where, MOST_VERTICES);
}

// A world may hold too many and still be exported window by window, unless even one cell does.
static bool load_scatter(node *self, const node_loader *loader, terrain_error **error)
{
    lattice grid = loader->world->window.lattice;
    return check_count(self, lattice_spacing_x(grid), lattice_spacing_y(grid), "each cell", error);
}

static void solve_scatter(op_call *call)
{
    region area = region_of(call);
    if (!check_count(call->node, area.east - area.west, area.north - area.south, "one window",
                     op_error(call))) {
        return;
    }
    shapes_builder thrown = {0}, kept = {0};
    throw_darts(call, area, op_number(call, "spacing") / CELLS_A_SPACING, &thrown);
    thin_and_drape(call, shapes_so_far(&thrown), &kept);
    kept.failed |= thrown.failed;
    shapes_discard(&thrown);
    op_keep_shapes(call, 0, &kept);
}

static const op_setting settings[] = {
    {"spacing", OP_NUMBER, "m", 0.01, 1e6, 100, .help = "No two points are nearer than this."},
    {"density", OP_FIELD, NULL, 0, 1, 1, .help = "The share of the points that are kept."},
    {"height", OP_FIELD, "m", .optional = true,
     .help = "The ground that they stand on. Without it they have no height."},
    OP_OWN_SEED,
};

static const op_port ports[] = {
    {"points", OP_SHAPES, .help = "The points, each with an id that it keeps in every window."}};

const op op_scatter = {
    .name = "scatter",
    .summary = "Evenly spaced random points, for trees, rocks and stamps.",
    .reach = OP_LOCAL,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .load = load_scatter,
    .solve = solve_scatter,
    .sample = "{\"nodes\": {\"woods\": {\"op\": \"noise\", \"wavelength\": 2000, "
              "\"amplitude\": 4, \"octaves\": 2}, \"sample\": {\"op\": \"scatter\", "
              "\"spacing\": 60, \"density\": \"@woods\"}}}",
};
