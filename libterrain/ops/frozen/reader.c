// The operator that stands in for a port of a frozen node. It is in no catalogue.
#include "io/frozen_file.h"
#include "io/inputs.h"
#include "ops/beyond.h"
#include "ops/frozen/port.h"
#include "ops/sheet.h"
#include "ops/solution.h"
#include "ops/stored.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Samples that pass through the host at once.
enum { BAND_SAMPLES = 1 << 18 };

// The offset tells the ports of one file apart in keys and recipes.
static const op_setting settings[] = {
    {"frozen", OP_FILE}, {"offset", OP_NUMBER}, {"sea_level", OP_NUMBER, .optional = true}};

typedef struct {
    op kind;
    node_value values[COUNT_OF(settings)];
    frozen_port stored;
    node valleys;
} reader;

static const frozen_port *port_of(const node *self)
{
    return &((const reader *)self->data)->stored;
}

// Neither the file's name nor the world's resolution changes its samples.
static bool load(node *self, const node_loader *loader, terrain_error **error)
{
    (void)loader, (void)error;
    const frozen_port *stored = port_of(self);
    const char *giver = stored->valleys.op ? stored->valleys.op->name : "";
    const double notes[] = {stored->port.type,         stored->port.interpolation,
                            stored->port.zero_outside, stored->sea_level,
                            stored->valleys.cell,      stored->valleys.sea_level};
    hash key = hash_add_text(hash_add_text((hash){0}, stored->checksum), giver);
    self->key = HASH_ADD(HASH_ADD(HASH_ADD(key, notes), stored->area), stored->valleys.grid.window);
    return true;
}

static window solved_window(const node *self, const world *place)
{
    return port_of(self)->port.type == OP_SHAPES ? place->window : port_of(self)->area;
}

// A colour's four floats are stored together, and a field keeps them in planes.
static void write_band(op_call *call, field band, const float *stored, float *plane)
{
    size_t count = (size_t)window_samples(band.window), planes = (size_t)band.planes;
    for (size_t channel = 0; channel < planes; channel++) {
        for (size_t i = 0; planes > 1 && i < count; i++) {
            plane[i] = stored[i * planes + channel];
        }
        op_write_field(call, field_plane(band, (int)channel), planes > 1 ? plane : stored);
    }
}

static void read_samples(op_call *call, frozen_stream *file, terrain_error **cause)
{
    const frozen_port *stored = port_of(call->node);
    window area = stored->area;
    size_t planes = stored->port.type == OP_COLORS ? 4 : 1;
    int64_t rows = greater(BAND_SAMPLES / area.columns, 1);
    size_t most = (size_t)(rows * area.columns);
    field whole = op_scratch_planes(call, area, (int)planes);
    float *samples = malloc(most * (planes + 1) * sizeof *samples);
    bool ok = samples || fail_no_memory(cause);
    for (int64_t row = 0; ok && row < area.rows && op_may_continue(call); row += rows) {
        window band = window_part(area, 0, row, area.columns, rows);
        ok = frozen_read(file, samples, (size_t)window_samples(band) * planes * sizeof *samples,
                         cause);
        if (ok) {
            write_band(call, field_crop(whole, band), samples, samples + most * planes);
        }
    }
    free(samples);
    op_keep_field(call, 0, whole);
}

static void read_shapes(op_call *call, frozen_stream *file, terrain_error **cause)
{
    size_t size = (size_t)port_of(call->node)->bytes;
    void *bytes = malloc(size + 1);
    if (bytes && frozen_read(file, bytes, size, cause) &&
        !shapes_are_sound(shapes_view(bytes, size))) {
        fail(cause, TERRAIN_BAD_INPUT, "holds damaged shapes; freeze the node again");
    }
    op_keep_data(call, 0, bytes, size);
}

static void solve(op_call *call)
{
    const frozen_port *stored = port_of(call->node);
    const node_value *named = node_value_of(call->node, "frozen");
    frozen_stream file = {0};
    terrain_error *cause = NULL;
    if (frozen_begin_reading(&file, named->files->path, stored->offset, &cause)) {
        (stored->port.type == OP_SHAPES ? read_shapes : read_samples)(call, &file, &cause);
    }
    if (!cause && op_is_live(call) &&
        strcmp(frozen_take_checksum(&file).text, stored->checksum) != 0) {
        fail(&cause, TERRAIN_BAD_INPUT,
             "is damaged, or has changed since the graph was loaded; freeze the node again");
    }
    if (cause) {
        node_fail(call->node, "frozen", op_error(call), terrain_error_status(cause), "%s: %s",
                  named->text, terrain_error_message(cause));
    }
    terrain_error_free(cause);
    frozen_end(&file);
}

static void state(const op *kind, node_value *values, const char *setting, double number)
{
    int index = op_setting_index(kind, setting);
    if (index >= 0 && !isnan(number)) {
        values[index] = (node_value){.given = true, .numbers = {number}};
    }
}

static bool recall_valleys(reader *self, arena *memory)
{
    const op *giver = self->stored.valleys.op;
    const node_grid *grid = &self->stored.valleys.grid;
    node_value *values = arena_alloc(memory, giver->setting_count + 1, sizeof *values);
    if (values) {
        state(giver, values, "cell", self->stored.valleys.cell);
        state(giver, values, "sea_level", self->stored.valleys.sea_level);
        self->valleys =
            (node){giver, .values = values, .grid = window_is_empty(grid->window) ? NULL : grid};
    }
    return values != NULL;
}

bool frozen_node_make(node *made, const frozen_port *port, const node_value *file, arena *memory)
{
    reader *self = arena_alloc(memory, 1, sizeof *self);
    if (!self) {
        return false;
    }
    const size_t planes[] = {[OP_FIELD] = 1, [OP_COLORS] = 4, [OP_SHAPES] = 0};
    self->stored = *port;
    self->kind = (op){.name = "frozen",
                      .reach = OP_WORLD,
                      .revision = 1,
                      OP_SETTINGS(settings),
                      .ports = &self->stored.port,
                      .port_count = 1,
                      .load = load,
                      .solve = solve,
                      .derive = op_derive_surround,
                      .solved_window = solved_window,
                      .solve_bytes = (double)(planes[port->port.type] * sizeof(float))};
    self->values[0] = *file;
    state(&self->kind, self->values, "offset", (double)port->offset);
    state(&self->kind, self->values, "sea_level", port->sea_level);
    made->op = &self->kind;
    made->values = self->values;
    made->data = self;
    return !port->valleys.op || recall_valleys(self, memory);
}

bool frozen_node_suits(const node *self, const world *place)
{
    window area = port_of(self)->area;
    if (window_is_empty(area) || !world_is_closed(place)) {
        return true;
    }
    if (!place->planet) {
        return !window_is_empty(sheet_interior(place, area));
    }
    double spacing = lattice_spacing_y(area.lattice);
    return chart_of(place, area) != CHART_SHEET ||
           window_equal(area, sheet_window(place, spacing, spacing));
}

const node *frozen_valleys(const node *any)
{
    const reader *self = any->op->solve == solve ? any->data : NULL;
    return self && self->valleys.op ? &self->valleys : NULL;
}
