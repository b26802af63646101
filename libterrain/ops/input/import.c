#include "ops/input/import.h"

#include "base/observer.h"
#include "ops/launch.h"
#include "ops/sampling.h"

#include <math.h>
#include <stdlib.h>

// Choices are in the order of the enumerations that they become.
static const op_setting settings[] = {
    {"file", OP_FILE, .required = true,
     .help = "PNG, GeoTIFF, EXR, .asc, .hgt, .r16, .raw or .f32."},
    {"range", OP_RANGE, "m", .initial_json = "[0, 1000]", .optional = true,
     .help = "Heights of an image's lowest and highest code, or of 0 and 1 in a float image. "
             "Without it, the range stored in the file holds, or else the values as they are."},
    {"scale", OP_NUMBER, NULL, 1e-9, 1e9, 1, .optional = true,
     .help = "Multiplies heights, as 0.3048 does for feet. Without it, the file's unit holds."},
    {"center", OP_POSITION, "m", .initial_json = "[0, 0]", .optional = true,
     .help = "Where its centre lies. Without it, at the world's centre, or by its own "
             "coordinates if the world is taken from a raster."},
    {"size", OP_PAIR, "m", FINEST_SPACING, FARTHEST_METRES, .initial_json = "1000",
     .optional = true,
     .help = "Width and height that it covers. Without it or a spacing, a GIS file keeps its "
             "own, and an image covers the world."},
    {"spacing", OP_PAIR, "m", FINEST_SPACING, COARSEST_SPACING, .initial_json = "1",
     .optional = true, .help = "Distance between its samples, in place of a size."},
    {"interpolation", OP_CHOICE, OP_CHOICES("cubic", "linear", "nearest"),
     .help = "How values between its samples are made. Only nearest never blends labels."},
    {"outside", OP_CHOICE, OP_CHOICES("no_data", "edge"), .help = "What lies beyond its edges."},
    {"no_data", OP_NUMBER, .optional = true,
     .help = "A stored value that marks voids, besides any that the file names."},
    {"encoding", OP_CHOICE, OP_CHOICES("auto", "plain", "mapbox", "terrarium"),
     .help = "How colours hold heights; mapbox is Terrain-RGB."},
    {"channel", OP_INTEGER, NULL, 1, 65535, 1, .optional = true,
     .help = "The band or colour channel to read. Without it, the first."},
    {"cell_unit", OP_CHOICE, OP_CHOICES("auto", "metres", "feet", "degrees"),
     .help = "Unit of a GIS file's coordinates, if it states none or a wrong one."},
    {"format", OP_CHOICE, OP_CHOICES("auto", "png", "tif", "exr", "asc", "hgt", "r16", "f32"),
     .help = "For a file whose name does not tell."},
    {"resolution", OP_PAIR, NULL, 1, INT32_MAX, .initial_json = "1024", .optional = true,
     .help = "Columns and rows of a raw file. Without it, the file must be square."},
    {"big_endian", OP_BOOLEAN, .help = "A raw file has its high bytes first."},
    {"south_first", OP_BOOLEAN, .help = "The file's first row is its southernmost, as in Unity."},
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "The raster's values; no data in its voids and outside it."}};

enum { OUTSIDE_IS_NO_DATA };

// Loading.

typedef struct {
    const node_loader *loader;
    const char *file;
} listener;

static void pass_warning(void *user, const char *message)
{
    const listener *to = user;
    observer_warn(to->loader->observer, "%s %s", to->file, message);
}

static bool pass_reservation(void *user, uint64_t bytes)
{
    const node_loader *loader = ((const listener *)user)->loader;
    return !loader->reserve_memory || loader->reserve_memory(loader->user, bytes);
}

static void report_void_guess(const node *self, raster *samples, const terrain_observer *observer)
{
    if (raster_take_void_guess(samples)) {
        observer_warn(observer,
                      "%s names no no-data value but holds -32768, which is read as no data; set "
                      "\"no_data\" to confirm or change that",
                      node_value_of(self, "file")->text);
    }
}

// A reader's messages go on from the file's name.
static void fail_about_file(const node *self, terrain_error *cause, terrain_error **error)
{
    terrain_status status = terrain_error_status(cause);
    if (status == TERRAIN_CANCELLED) {
        fail_with(error, cause, (error_place){0});
        return;
    }
    node_fail(self, "file", error, status, "%s: %s", node_value_of(self, "file")->text,
              terrain_error_message(cause));
    terrain_error_free(cause);
}

static raster_options options_of(const node *self, const node_loader *loader)
{
    const node_value *range = node_value_of(self, "range"), *scale = node_value_of(self, "scale");
    const node_value *channel = node_value_of(self, "channel");
    const node_value *resolution = node_value_of(self, "resolution");
    return (raster_options){
        .name = node_value_of(self, "file")->text,
        .format = (raster_kind)node_number(self, "format"),
        .encoding = (raster_encoding)node_number(self, "encoding"),
        .cell_unit = (raster_cell_unit)node_number(self, "cell_unit"),
        .channel = channel->given ? (int)channel->numbers[0] : 0,
        .has_range = range->given,
        .range = {range->numbers[0], range->numbers[1]},
        .scale = scale->given ? scale->numbers[0] : 0,
        .has_no_data = node_value_of(self, "no_data")->given,
        .no_data = node_number(self, "no_data"),
        .columns = resolution->given ? llround(resolution->numbers[0]) : 0,
        .rows = resolution->given ? llround(resolution->numbers[1]) : 0,
        .big_endian = node_number(self, "big_endian") != 0,
        .south_first = node_number(self, "south_first") != 0,
        .sized_by_caller =
            node_value_of(self, "size")->given || node_value_of(self, "spacing")->given,
        .most_cells = loader->limits->import_cells,
        .confidential = loader->confidential,
    };
}

static raster *open_file(const node *self, const node_loader *loader, terrain_error **error)
{
    const node_value *file = node_value_of(self, "file");
    raster_options options = options_of(self, loader);
    options.warn = pass_warning;
    options.reserve = pass_reservation;
    options.user = &(listener){loader, file->text};
    terrain_error *cause = NULL;
    raster *samples = raster_open(file->path, &options, &cause);
    if (samples) {
        report_void_guess(self, samples, loader->observer);
    } else {
        fail_about_file(self, cause, error);
    }
    return samples;
}

static raster *open_array(const node *self, const node_array *array, terrain_error **error)
{
    static const char *const for_files[] = {"range",      "scale",      "no_data", "encoding",
                                            "channel",    "cell_unit",  "format",  "resolution",
                                            "big_endian", "south_first"};
    for (size_t i = 0; i < COUNT_OF(for_files); i++) {
        if (node_value_of(self, for_files[i])->given) {
            node_fail(self, for_files[i], error, TERRAIN_BAD_INPUT,
                      "applies to files only; an array holds metres, with NaN for no data");
            return NULL;
        }
    }
    return raster_of_heights(array->samples, array->columns, array->rows, error);
}

static void unload(void *pointer)
{
    imported *data = pointer;
    if (data) {
        raster_close(data->samples);
        free(data);
    }
}

static bool load(node *self, const node_loader *loader, terrain_error **error)
{
    imported *data = calloc(1, sizeof *data);
    if (!data) {
        return fail_no_memory(error);
    }
    const node_array *array = node_value_of(self, "file")->array;
    data->samples = array ? open_array(self, array, error) : open_file(self, loader, error);
    if (!data->samples || !import_place(data, self, loader, error)) {
        unload(data);
        return false;
    }
    self->data = data;
    self->grid = &data->grid;
    self->key = HASH_ADD(self->key, raster_facts_of(data->samples)->key);
    self->key = HASH_ADD(self->key, data->grid.window);
    return true;
}

// Running.

// How many cells make one sample at a coarser step.
static int64_t block_size(coordinate own_step, coordinate wanted_step, int64_t count)
{
    int64_t block = llrint((double)wanted_step / (double)own_step);
    return greater(lesser(block, count), 1);
}

// The centres of blocks that start at the raster's north-west corner, whatever is asked for.
static window window_of_blocks(window cells, int64_t block_columns, int64_t block_rows)
{
    if (block_columns == 1 && block_rows == 1) {
        return cells;
    }
    lattice own = cells.lattice;
    own.x = window_x(cells, 0);
    own.y = window_y(cells, 0);
    lattice grid = lattice_of_blocks(own, block_columns, block_rows);
    return (window){grid, 0, 0, divide_up(cells.columns, block_columns),
                    divide_up(cells.rows, block_rows)};
}

static coordinate within(coordinate value, coordinate low, coordinate high)
{
    return greater(lesser(value, high), low);
}

// Never empty: a domain outside the raster needs its nearest edge.
static window needed_part(window whole, const domain *wanted)
{
    if (!wanted->positions && window_contains(whole, wanted->window)) {
        return wanted->window;
    }
    bounds limits = window_bounds(whole), area = wanted->bounds;
    area = (bounds){within(area.west, limits.west, limits.east),
                    within(area.south, limits.south, limits.north),
                    within(area.east, limits.west, limits.east),
                    within(area.north, limits.south, limits.north)};
    return window_intersection(whole, window_covering(whole.lattice, area, 1));
}

static void read_into(op_call *call, field source, reduction wanted)
{
    const imported *data = call->node->data;
    terrain_error *cause = NULL;
    float *samples = import_reduce(data->samples, wanted, op_observer(call), &cause);
    if (samples) {
        op_write_field(call, source, samples);
        report_void_guess(call->node, data->samples, op_observer(call));
    } else {
        fail_about_file(call->node, cause, op_error(call));
    }
    free(samples);
}

static void run(op_call *call)
{
    const imported *data = call->node->data;
    op_interpolation method = (op_interpolation)op_integer(call, "interpolation");
    window cells = data->grid.window, area = call->domain.window;
    reduction wanted = {
        .block_columns = block_size(cells.lattice.step_x, area.lattice.step_x, cells.columns),
        .block_rows = block_size(cells.lattice.step_y, area.lattice.step_y, cells.rows),
        .picks = method == OP_NEAREST};
    window whole = window_of_blocks(cells, wanted.block_columns, wanted.block_rows);
    window part = needed_part(whole, &call->domain);
    wanted.part =
        (raster_part){part.column - whole.column, part.row - whole.row, part.columns, part.rows};

    field source = op_scratch(call, part);
    if (op_is_live(call)) {
        read_into(call, source, wanted);
    }
    field samples = op_resample(call, source, method);
    bounds edges = data->edges;
    if (op_integer(call, "outside") != OUTSIDE_IS_NO_DATA) {
        edges = BOUNDS_EVERYWHERE;
    }
    OP_LAUNCH(call, "input/import", "void_outside", each_vector(area), arg_positions(call),
              arg_field(op_output(call, "output")), arg_field(samples),
              arg_long4(edges.west, edges.south, edges.east, edges.north));
}

const op op_import = {
    .name = "import",
    .summary = "Reads heights or a mask from a file.",
    .reach = OP_POINT,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .load = load,
    .unload = unload,
    .run = run,
    .sample =
        "{\"nodes\": {\"sample\": {\"op\": \"import\", \"file\": \"examples/data/butte.asc\"}}}",
};
