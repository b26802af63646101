#include "ops/call_state.h"

#include "base/maths.h"
#include "launchers/sampling/planet_change.h"
#include "launchers/sampling/resample.h"
#include "ops/beyond.h"
#include "ops/directions.h"
#include "ops/hydrology/outlets.h"
#include "ops/planet_map.h"
#include "ops/sampling.h"
#include "ops/seams.h"

#include <math.h>
#include <stdlib.h>

static void keep_buffer(device_buffer **slot, device_buffer *buffer)
{
    device_buffer_retain(buffer);
    device_buffer_release(*slot);
    *slot = buffer;
}

// After a failure a field's buffer may be gone.
static void keep_field(op_call *call, field *slot, field samples)
{
    if (op_is_live(call)) {
        keep_buffer(&slot->buffer, samples.buffer);
        *slot = samples;
    }
}

void op_keep_field(op_call *call, int slot, field samples)
{
    keep_field(call, &call->state->solving->fields[slot], samples);
}

void op_keep_original(op_call *call, field input)
{
    keep_field(call, &call->state->solving->original, input);
}

void op_keep_buffer(op_call *call, int slot, device_buffer *buffer)
{
    keep_buffer(&call->state->solving->buffers[slot], buffer);
}

void op_keep_data(op_call *call, int slot, void *bytes, size_t size)
{
    free(call->state->solving->data[slot].bytes);
    call->state->solving->data[slot] = (solution_data){bytes, bytes ? size : 0};
    if (!bytes) {
        fail_no_memory(op_error(call));
    }
}

static const solution *solution_of(const op_call *call, const node *solved)
{
    static const solution empty;
    const solution *found = solved ? call->state->driver->solution_of(call, solved) : NULL;
    return found ? found : &empty;
}

const solution *op_solution(const op_call *call)
{
    return solution_of(call, call->node);
}

// It would scatter more than about 150,000 points over a planet.
static bool scatters_densely(const node *self, const world *place)
{
    enum { SPACINGS_IN_RADIUS = 150 };
    return op_setting_index(self->op, "spacing") < 0 ||
           SPACINGS_IN_RADIUS * node_number(self, "spacing") < place->planet->radius;
}

bool node_is_regional(const node *self, const world *place)
{
    bool is_regional = self->op->solves_regions &&
                       (place->endless || (place->planet && scatters_densely(self, place)));
    for (size_t i = 0; is_regional && i < self->op->setting_count; i++) {
        if (self->op->settings[i].type == OP_SHAPES) {
            const node *source = self->values[i].link.node;
            is_regional = source && node_is_regional(source, place);
        }
    }
    return is_regional;
}

// In whole blocks of the world's samples, so that requests close together share one.
static window region_around(bounds area, lattice grid)
{
    enum { BLOCK = 32 };
    window inner = window_covering(grid, area, 1);
    window region = {grid, divide_down(inner.column, BLOCK) * BLOCK,
                     divide_down(inner.row, BLOCK) * BLOCK};
    region.columns = divide_up(inner.column + inner.columns, BLOCK) * BLOCK - region.column;
    region.rows = divide_up(inner.row + inner.rows, BLOCK) * BLOCK - region.row;
    return region;
}

// Its blocks are a few margins wide, whatever the planet's own samples are.
static window region_on_planet(const op_call *call, double margin)
{
    double box[4], unit = call->world->planet->radius * (PI / 180);
    degrees_around(call->world, call->domain, margin, box);
    coordinate origin[2], step = lattice_of_level(level_at_most(margin / 8)).step_x;
    chart_origin(CHART_GRATICULE, origin);
    bounds area = {
        origin[0] + coordinate_from_metres(box[0] * unit), coordinate_from_metres(box[1] * unit),
        origin[0] + coordinate_from_metres(box[2] * unit), coordinate_from_metres(box[3] * unit)};
    return region_around(area, (lattice){origin[0], origin[1], step, step});
}

const solution *op_solution_near(op_call *call, double margin)
{
    window region = {0};
    if (node_is_regional(call->node, call->world)) {
        bounds area = bounds_grow(call->domain.bounds, margin);
        if (bounds_are_finite(area)) {
            region = call->world->planet ? region_on_planet(call, margin)
                                         : region_around(area, call->world->window.lattice);
        } else {
            node_fail(call->node, NULL, op_error(call), TERRAIN_BAD_INPUT,
                      "%s needs the points around it, so the warp that reads it must have a "
                      "\"limit\"",
                      call->node->op->name);
        }
    }
    const solution *found =
        call->state->error ? NULL : call->state->driver->solution_near(call, region);
    return found ? found : solution_of(call, NULL);
}

solution_data op_input_data(const op_call *call, const char *setting)
{
    node_link link = node_value_of(call->node, setting)->link;
    return solution_of(call, link.node)->data[link.port];
}

// It keeps its layout.
window world_at_cell(const world *place, double cell)
{
    window area = place->window;
    int64_t edge = place->vertex_layout;
    coordinate width = place->bounds.east - place->bounds.west;
    coordinate height = place->bounds.north - place->bounds.south;
    if (cell > lattice_spacing_x(area.lattice)) {
        int64_t cells = greater(llrint(coordinate_to_metres(width) / cell), 1);
        area.columns = cells + edge;
        area.lattice.step_x = width / cells;
        area.lattice.x = place->bounds.west + (edge ? 0 : area.lattice.step_x / 2);
    }
    if (cell > lattice_spacing_y(area.lattice)) {
        int64_t cells = greater(llrint(coordinate_to_metres(height) / cell), 1);
        area.rows = cells + edge;
        area.lattice.step_y = height / cells;
        area.lattice.y = place->bounds.north - (edge ? 0 : area.lattice.step_y / 2);
    }
    return area;
}

window world_without_ghosts(const world *place, double cell)
{
    if (!place->planet) {
        return world_at_cell(place, cell);
    }
    window whole = place->planet->window;
    double share = fmin(lattice_spacing_y(whole.lattice) / fmax(cell, FINEST_SPACING), 1);
    return graticule_window(place, greater(llrint(share * (double)whole.columns), 2),
                            greater(llrint(share * (double)whole.rows), 1));
}

window op_whole_window(const node *self, const world *place)
{
    bool has_cell = self->op->reach == OP_WORLD && op_setting_index(self->op, "cell") >= 0;
    double cell = has_cell ? node_number(self, "cell") : 0;
    if (place->planet) {
        window whole = place->planet->window;
        bool is_coarser = cell > lattice_spacing_y(whole.lattice);
        return self->op->reach != OP_WORLD ? whole
               : is_coarser                ? sheet_window(place, cell, cell)
                                           : sheet_around(place, whole);
    }
    window whole = world_at_cell(place, cell);
    return self->op->reach == OP_WORLD ? sheet_around(place, whole) : whole;
}

window op_solved_window(const node *self, const world *place)
{
    if (self->baked.file) {
        return self->baked.window;
    }
    return (self->op->solved_window ? self->op->solved_window : op_whole_window)(self, place);
}

double op_solve_cells(const node *self, const world *place)
{
    return fmax(window_samples(op_solved_window(self, place)),
                self->op->least_cells ? self->op->least_cells(self, place) : 0);
}

double op_solve_bytes(const node *self, const world *place)
{
    // For each cell of a sheet, by measurement: the table of its ghosts, what drainage and
    // distances keep for crossing seams, and the copies in which fields are put together and
    // mended.
    const double bytes_for_seams = 48;
    // On a wide map: the planes that hold each cell's scale, of which wind has the most.
    const double bytes_for_scales = 32;
    window area = op_solved_window(self, place);
    bool has_ghosts = place->planet ? chart_of(place, area) == CHART_SHEET : world_is_closed(place);
    double more = has_ghosts ? bytes_for_seams : place->stretch ? bytes_for_scales : 0;
    return op_solve_cells(self, place) *
           (self->op->solve_bytes + (self->op->solve_bytes > 0 ? more : 0));
}

// Reading a port near a seam blends its ghosts with their owners, so the two must agree. The
// original is treated alike, so that no change is made up.
static void mend_ports(op_call *call, const solution *kept)
{
    const op *self = call->node->op;
    for (size_t i = 0; i < op_port_count(self); i++) {
        const op_port *port = op_port_at(self, i);
        if (window_is_empty(call->state->results[i].window)) {
            continue;
        }
        for (int plane = 0; plane < kept->fields[i].planes; plane++) {
            seams_mend(call, field_plane(kept->fields[i], plane), port->interpolation);
        }
        if (port->reshapes_input) {
            // As planes of one field they are interpolated together, in half the time.
            field pair = op_scratch_planes(call, kept->original.window, 2);
            op_copy(call, field_plane(pair, 0), kept->original);
            op_copy(call, field_plane(pair, 1), kept->fields[i]);
            seams_mend(call, field_plane(pair, 0), port->interpolation);
            op_keep_original(call, field_plane(pair, 0));
            op_keep_field(call, (int)i, field_plane(pair, 1));
        }
    }
}

void op_call_solve(op_call *call)
{
    const op *self = call->node->op;
    solution *kept = call->state->solving;
    seam_table seams = {0};
    call->state->seams = &seams;
    self->solve(call);
    for (size_t i = 0; i < op_port_count(self); i++) {
        if (!window_is_empty(call->state->results[i].window)) {
            op_keep_field(call, (int)i, call->state->results[i]);
        }
        if (op_port_at(self, i)->reshapes_input && window_is_empty(kept->original.window)) {
            op_keep_original(call, op_input_on(call, "input", kept->fields[i].window));
        }
    }
    if (has_seams(call) && op_is_live(call)) {
        mend_ports(call, kept);
    }
    seams_forget(&seams);
    call->state->seams = NULL;
    if (self->derive && op_is_live(call)) {
        self->derive(call, kept);
    }
}

static bool is_paired(const solution *solved, field port)
{
    return port.buffer && port.buffer == solved->original.buffer &&
           port.offset == solved->original.offset + port.plane_stride;
}

void op_add_change(op_call *call, field result, field input, const solution *from, size_t index)
{
    const op_port *port = op_port_at(call->node->op, index);
    window area = call->domain.window;
    field solved = from->fields[index], original = from->original, changed;
    if (is_paired(from, solved)) {
        original.planes = 2;
        field pair = op_resample(call, original, port->interpolation);
        original = field_plane(pair, 0);
        changed = field_plane(pair, 1);
    } else {
        changed = op_resample(call, solved, port->interpolation);
        original = op_resample(call, original, port->interpolation);
    }
    if (!call->world->planet) {
        field none = field_constant(area, 0);
        original = op_faded_beyond_world(call, original, none);
        changed = op_faded_beyond_world(call, changed, none);
        launch_add_change(call, each_vector(area), result, input, original, changed);
        return;
    }
    // Samples three quarters of a cell apart show no more than the cells, and at a quarter they do.
    double cells = lattice_spacing_y(area.lattice) /
                   lattice_spacing_y(op_solved_window(call->node, call->world).lattice);
    double sea = port->keeps_coast ? sea_level_of(call->node, call->world) : -INFINITY;
    launch_add_planet_change(call, weighing(each_vector(area), 2), result, input, original, changed,
                             arg_float(fmin(fmax(2 * cells - 0.5, 0), 1)), arg_float(sea));
}

static field sample_port(op_call *call, const solution *from, size_t index)
{
    const op_port *port = op_port_at(call->node->op, index);
    window area = call->domain.window;
    if (port->reshapes_input) {
        field result = op_scratch(call, area);
        op_add_change(call, result, op_input(call, "input"), from, index);
        return result;
    }
    if (call->node->op->sample_port) {
        return call->node->op->sample_port(call, index);
    }
    if (!port->zero_outside && call->node->op->derive == op_derive_surround) {
        return op_resample_surrounded(call, from, port->interpolation);
    }
    field samples = op_resample(call, from->fields[index], port->interpolation);
    return port->zero_outside ? op_within_world(call, samples, field_constant(area, 0)) : samples;
}

static field port_of_solution(op_call *call, size_t index)
{
    domain where = call->domain;
    bool may_use_map = op_port_at(call->node->op, index)->is_solved_on_map;
    const solution *map = may_use_map ? op_map_solution(call) : NULL;
    if (map) {
        return where.positions ? sample_port(call, map, index)
                               : op_from_map(call, map->fields[index]);
    }
    bool on_solved_samples =
        !where.positions && !world_is_closed(call->world) &&
        window_contains(op_solved_window(call->node, call->world), where.window);
    return on_solved_samples ? op_solution(call)->fields[index]
                             : sample_port(call, op_solution(call), index);
}

void op_run_solved(op_call *call)
{
    for (size_t i = 0; i < op_port_count(call->node->op); i++) {
        if (call->state->wanted >> i & 1) {
            op_give_result(call, (int)i, port_of_solution(call, i));
        }
    }
}

static size_t buffer_bytes(const device_buffer *buffer)
{
    return buffer ? device_buffer_bytes(buffer) : 0;
}

size_t solution_bytes(const solution *self)
{
    size_t bytes = sizeof *self + self->warnings.size + buffer_bytes(self->original.buffer);
    for (int slot = 0; slot < SOLUTION_SLOTS; slot++) {
        bool is_counted = is_paired(self, self->fields[slot]);
        bytes += (is_counted ? 0 : buffer_bytes(self->fields[slot].buffer)) +
                 buffer_bytes(self->buffers[slot]) + self->data[slot].size;
    }
    return bytes;
}

void solution_clear(solution *self)
{
    device_buffer_release(self->original.buffer);
    for (int slot = 0; slot < SOLUTION_SLOTS; slot++) {
        device_buffer_release(self->fields[slot].buffer);
        device_buffer_release(self->buffers[slot]);
        free(self->data[slot].bytes);
    }
    free(self->warnings.bytes);
    *self = (solution){0};
}
