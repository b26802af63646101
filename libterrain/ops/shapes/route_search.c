// A* with long moves, after Galin et al., "Procedural Generation of Roads", 2010. Eight directions
// are too few to climb across a slope at a given grade.
#include "ops/shapes/route_search.h"

#include "base/observer.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_MOVE = 4, MOST_MOVES = 48, NO_MOVE = MOST_MOVES };

// Metres of level road that it costs to run a metre at a metre above or below the ground.
static const double earthwork_cost = 0.25;

typedef struct {
    int columns, rows, steps;
    double length, east, south;
    // To the two cells that it passes between at each step, and the second's share.
    int32_t passed[LONGEST_MOVE][2];
    float share[LONGEST_MOVE];
} move;

typedef struct {
    double cost;
    uint8_t arrival;
    bool is_reached, is_settled;
} visit;

typedef struct {
    double estimate;
    int32_t cell;
} candidate;

typedef struct {
    const route_map *map;
    int32_t goal;
    move moves[MOST_MOVES];
    visit *visits;
    LIST_OF(candidate) heap;
} search;

static bool heap_push(search *self, candidate added)
{
    if (!LIST_PUSH(&self->heap, added)) {
        return false;
    }
    candidate *heap = self->heap.items;
    size_t at = self->heap.count - 1;
    for (; at && heap[(at - 1) / 2].estimate > added.estimate; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = added;
    return true;
}

static int32_t heap_pop(search *self)
{
    candidate *heap = self->heap.items, top = heap[0], moved = heap[--self->heap.count];
    size_t at = 0;
    for (size_t child = 1; child < self->heap.count; at = child, child = 2 * at + 1) {
        child += child + 1 < self->heap.count && heap[child + 1].estimate < heap[child].estimate;
        if (heap[child].estimate >= moved.estimate) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return top.cell;
}

static move move_by(const route_map *map, int columns, int rows)
{
    double east = columns * map->spacing_x, south = rows * map->spacing_y;
    double length = sqrt(east * east + south * south);
    move result = {columns, rows,          abs(columns) > abs(rows) ? abs(columns) : abs(rows),
                   length,  east / length, south / length};
    for (int step = 1; step < result.steps; step++) {
        double x = (double)(columns * step) / result.steps,
               y = (double)(rows * step) / result.steps;
        result.passed[step][0] = (int32_t)floor(y) * map->columns + (int32_t)floor(x);
        result.passed[step][1] = (int32_t)ceil(y) * map->columns + (int32_t)ceil(x);
        result.share[step] = (float)(x - floor(x) + y - floor(y));
    }
    return result;
}

// All that are not multiples of a shorter one.
static void list_moves(search *self)
{
    int count = 0;
    for (int rows = -LONGEST_MOVE; rows <= LONGEST_MOVE; rows++) {
        for (int columns = -LONGEST_MOVE; columns <= LONGEST_MOVE; columns++) {
            if ((columns % 2 || rows % 2) && (columns % 3 || rows % 3)) {
                self->moves[count++] = move_by(self->map, columns, rows);
            }
        }
    }
}

bool route_is_closed(const route_map *map, int32_t cell)
{
    return !isfinite(map->heights[cell]) || map->avoid[cell] >= 1;
}

static double toll(const route_map *map, int32_t cell)
{
    return map->avoid[cell] > 0 ? 1 / (1.0 - map->avoid[cell]) : 1;
}

// Infinite if it is not allowed, and never less than its length.
static double move_cost(const route_map *map, int32_t from, int32_t to, const move *by)
{
    double rise = (double)map->heights[to] - map->heights[from];
    double steepness = fabs(rise) / (by->length * map->grade);
    if ((steepness > 1 && !map->may_exceed) || route_is_closed(map, to)) {
        return INFINITY;
    }
    // A diagonal line of closed cells is a wall.
    if (by->steps == 1 && by->columns && by->rows && route_is_closed(map, from + by->columns) &&
        route_is_closed(map, to - by->columns)) {
        return INFINITY;
    }
    double tolls = toll(map, to);
    for (int step = 1; step < by->steps; step++) {
        int32_t a = from + by->passed[step][0], b = from + by->passed[step][1];
        if (route_is_closed(map, a) || route_is_closed(map, b)) {
            return INFINITY;
        }
        double ground = map->heights[a] + (map->heights[b] - map->heights[a]) * by->share[step];
        double road = map->heights[from] + rise * step / by->steps;
        tolls += (toll(map, a) + toll(map, b)) / 2 + earthwork_cost * fabs(ground - road);
    }
    double excess = steepness > 1 ? 50 * (steepness - 1) : 0;
    return by->length * (tolls / by->steps + steepness * steepness / 2 + excess);
}

// A cell remembers only its cheapest arrival, so with this cost a route is good but not the best.
static double turn_cost(const search *self, int arrival, const move *by)
{
    if (arrival == NO_MOVE) {
        return 0;
    }
    const move *before = &self->moves[arrival];
    return self->map->turn_cost * (1 - before->east * by->east - before->south * by->south) / 2;
}

static double least_remaining(const search *self, int32_t column, int32_t row)
{
    const route_map *map = self->map;
    int32_t goal_row = self->goal / map->columns;
    double dx = (self->goal % map->columns - column) * map->spacing_x;
    double dy = (goal_row - row) * map->spacing_y;
    return sqrt(dx * dx + dy * dy);
}

static bool expand(search *self, int32_t cell)
{
    const route_map *map = self->map;
    visit here = self->visits[cell];
    int32_t from_column = cell % map->columns, from_row = cell / map->columns;
    for (int i = 0; i < MOST_MOVES; i++) {
        const move *by = &self->moves[i];
        int32_t column = from_column + by->columns, row = from_row + by->rows;
        if (column < 0 || column >= map->columns || row < 0 || row >= map->rows) {
            continue;
        }
        int32_t next = row * map->columns + column;
        visit *there = &self->visits[next];
        double best = there->is_reached ? there->cost : INFINITY;
        if (there->is_settled || here.cost + by->length >= best) {
            continue;
        }
        double cost =
            here.cost + move_cost(map, cell, next, by) + turn_cost(self, here.arrival, by);
        if (cost < best) {
            *there = (visit){cost, (uint8_t)i, .is_reached = true};
            if (!heap_push(self, (candidate){cost + least_remaining(self, column, row), next})) {
                return false;
            }
        }
    }
    return true;
}

static bool explore(search *self, int32_t start, terrain_error **error)
{
    const route_map *map = self->map;
    self->visits[start] = (visit){0, NO_MOVE, .is_reached = true};
    bool has_memory = heap_push(self, (candidate){0, start});
    for (int32_t settled = 0;
         has_memory && self->heap.count && !self->visits[self->goal].is_settled;) {
        int32_t cell = heap_pop(self);
        if (self->visits[cell].is_settled) {
            continue;
        }
        self->visits[cell].is_settled = true;
        has_memory = expand(self, cell);
        if (++settled % 16384 == 0 &&
            !observer_progress(map->observer, map->activity,
                               (double)settled / map->columns / map->rows, error)) {
            return false;
        }
    }
    return has_memory || fail_no_memory(error);
}

static bool trace_back(const search *self, route_cells *found, terrain_error **error)
{
    for (int32_t cell = self->goal; self->visits[cell].is_settled;) {
        if (!LIST_PUSH(found, cell)) {
            return fail_no_memory(error);
        }
        if (self->visits[cell].arrival == NO_MOVE) {
            break;
        }
        const move *by = &self->moves[self->visits[cell].arrival];
        cell -= by->rows * self->map->columns + by->columns;
    }
    return true;
}

bool route_search(const route_map *map, int32_t start, int32_t goal, route_cells *found,
                  terrain_error **error)
{
    search self = {map, goal, .visits = calloc((size_t)map->columns * map->rows, sizeof(visit))};
    if (!self.visits) {
        return fail_no_memory(error);
    }
    list_moves(&self);
    found->count = 0;
    bool searched = explore(&self, start, error) && trace_back(&self, found, error);
    free(self.visits);
    free(self.heap.items);
    return searched;
}
