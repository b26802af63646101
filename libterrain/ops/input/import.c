#include "ops/input/import.h"

#include "base/observer.h"
#include "io/gis/crs.h"
#include "launchers/input/import.h"
#include "ops/join.h"
#include "ops/sampling.h"
#include "ops/surroundings.h"

#include <math.h>
#include <stdlib.h>

// Choices are in the order of the enumerations that they become.
static const op_setting settings[] = {
    {"file", OP_FILE, .required = true,
     .help = "GeoTIFF, PNG, EXR, .asc, .hgt, .vrt, a raw file, a zip archive and more. A list, or "
             "a pattern such as tiles/*.tif, joins tiles."},
    {"range", OP_RANGE, "m", .initial_json = "[0, 1000]", .optional = true,
     .help = "Heights of an image's lowest and highest code, or of 0 and 1 in a float image. "
             "Without it, the range stored in the file holds, or else the values as they are."},
    {"scale", OP_NUMBER, NULL, 1e-9, 1e9, 1, .optional = true,
     .help = "Multiplies heights, as 0.3048 does for feet. Without it, the file's unit holds."},
    {"center", OP_POSITION, "m", .initial_json = "[0, 0]", .optional = true,
     .help = "Where its centre lies. Without it, a GIS file lies by its coordinates if the world "
             "has a place on Earth or another such file, and otherwise at the world's centre."},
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

#define CHANNEL(name)                                                                              \
    {                                                                                              \
        name, OP_FIELD, NULL, 0, 1, .help = "An image's " name ", or that layer of a weight map."  \
    }

// From `red` to `alpha` they are in the order of raster_layer.
static const op_port ports[] = {
    {"output", OP_FIELD, "m", .help = "The raster's values; no data in its voids and outside it."},
    CHANNEL("red"),
    CHANNEL("green"),
    CHANNEL("blue"),
    CHANNEL("alpha"),
    {"color", OP_COLORS, NULL, 0, 1, .help = "An image's colours; transparent outside it."},
    {"mask", OP_FIELD, NULL, 0, 1, .help = "The values, with an image's highest code as 1."},
};

enum { PORT_COLOR = LAYER_ALPHA + 1, PORT_MASK };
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

static void report_void_guess(const node *self, const terrain_observer *observer)
{
    const imported *data = self->data;
    if (data->guessed_a_void && !data->told_of_guess) {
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
        .picks = node_number(self, "interpolation") == OP_NEAREST,
        .crop = loader->crop,
        .wants_keys = !loader->world,
        .most_cells = loader->limits->import_cells,
        .confidential = loader->confidential,
    };
}

// A system's text differs between releases of PROJ, as do shifts of datum. So it counts by where it
// puts the raster's middle on its own globe, to 2^-20 of a degree.
static hash add_system(hash so_far, const raster_facts *facts)
{
    const georeference *own = &facts->georeference;
    double middle[] = {own->west + own->cell_x * (double)facts->columns / 2,
                       own->north - own->cell_y * (double)facts->rows / 2};
    crs_transform *way = *own->system ? crs_transform_create(own->system, NULL, NULL) : NULL;
    if (way) {
        crs_transform_points(way, middle, 1);
    }
    crs_transform_free(way);
    for (int i = 0; i < 2; i++) {
        middle[i] = isfinite(middle[i]) ? rint(ldexp(middle[i], 20)) + 0.0 : 0;
    }
    return HASH_ADD(so_far, middle);
}

static bool sum_sidecars(const imported *data, hash *sum, terrain_error **error)
{
    unsigned shortages = memory_shortages();
    hash meaning = data->samples->facts.meaning;
    *sum = data->is_reprojected ? add_system(meaning, &data->as_opened) : meaning;
    return (memory_shortages() == shortages || fail_no_memory(error)) &&
           inputs_sum_sidecars(data->files, data->is_reprojected, sum, error);
}

static bool open_files(imported *data, node *self, const node_loader *loader, terrain_error **error)
{
    const node_value *file = node_value_of(self, "file");
    raster_options options = options_of(self, loader);
    options.guessed_a_void = &data->guessed_a_void;
    options.warn = pass_warning;
    options.reserve = pass_reservation;
    options.user = &(listener){loader, file->text};
    terrain_error *cause = NULL;
    hash contents;
    bool ok = (data->files = inputs_open(file->files, file->file_count, loader->finder, &cause)) &&
              (data->samples = raster_open(data->files, &options, &cause)) &&
              import_place(data, self, loader, &options, &cause, error) &&
              inputs_seal(data->files, &contents, &cause) &&
              sum_sidecars(data, &self->sidecars, &cause);
    if (ok) {
        self->key = HASH_ADD(self->key, contents);
        self->files = data->files;
    } else if (cause) {
        fail_about_file(self, cause, error);
    }
    return ok;
}

static bool open_array(imported *data, node *self, const node_loader *loader, terrain_error **error)
{
    const node_array *array = node_value_of(self, "file")->array;
    static const char *const for_files[] = {"range",      "scale",      "no_data", "encoding",
                                            "channel",    "cell_unit",  "format",  "resolution",
                                            "big_endian", "south_first"};
    for (size_t i = 0; i < COUNT_OF(for_files); i++) {
        if (node_value_of(self, for_files[i])->given) {
            return node_fail(self, for_files[i], error, TERRAIN_BAD_INPUT,
                             "applies to files only; an array holds metres, with NaN for no data");
        }
    }
    if (loader->crop) {
        return node_fail(self, "file", error, TERRAIN_BAD_INPUT,
                         "an array has no coordinates, so it cannot be cropped");
    }
    return (data->samples =
                raster_of_heights(array->samples, array->columns, array->rows, error)) &&
           import_place(data, self, loader, &(raster_options){0}, NULL, error);
}

static void unload(void *pointer)
{
    imported *data = pointer;
    if (data) {
        raster_close(data->samples);
        inputs_close(data->files);
        free(data);
    }
}

static void settle(node *self, const world *place)
{
    if (place->wraps[0] || place->wraps[1]) {
        import_note_wrap(self->data, place);
        self->key = HASH_ADD(HASH_ADD(self->key, place->wraps), place->bounds);
    }
}

// A reprojection's cells follow the world's resolution, and these must not.
static lattice surveyed_cells(const imported *data, const world *place)
{
    lattice own = data->grid.window.lattice;
    double across = lattice_spacing_x(own) * data->oversampling[0];
    double up = lattice_spacing_y(own) * data->oversampling[1];
    double side = place && place->planet ? up : sqrt(across * up);
    if (!data->is_reprojected || !(side >= FINEST_SPACING && side <= COARSEST_SPACING)) {
        return own;
    }
    // Two digits or so hide the rounding of each resolution.
    double unit = ldexp(1, ilogb(side) - 6);
    coordinate step = coordinate_from_metres(unit * rint(side / unit));
    return (lattice){step / 2, -step / 2, step, step};
}

static bool load(node *self, const node_loader *loader, terrain_error **error)
{
    imported *data = calloc(1, sizeof *data);
    if (!data) {
        return fail_no_memory(error);
    }
    if (!(node_value_of(self, "file")->array ? open_array : open_files)(data, self, loader,
                                                                        error)) {
        unload(data);
        return false;
    }
    self->data = data;
    if (loader->world) {
        settle(self, loader->world);
    }
    data->grid.surveyed = surveyed_cells(data, loader->world);
    self->grid = &data->grid;
    if (loader->crop || (data->grid.georeference && !node_value_of(self, "center")->given)) {
        self->heeds |= HEEDS_PLACE;
    }
    self->key = HASH_ADD(self->key, data->grid.window);
    // A crop or a reprojection can give other samples on the same grid.
    if (data->grid.georeference && (loader->crop || data->is_reprojected)) {
        self->key = georeference_key(self->key, data->grid.georeference);
    }
    report_void_guess(self, loader->observer);
    data->told_of_guess = data->guessed_a_void;
    return true;
}

static int serve(const node *self, const op_setting *reader, const terrain_observer *observer)
{
    imported *data = self->data;
    const raster_facts *facts = &data->samples->facts;
    if (reader && reader->type == OP_COLORS) {
        return PORT_COLOR;
    }
    if (*facts->doubt && !data->told_of_doubt) {
        data->told_of_doubt = true;
        observer_warn(observer,
                      "%s %s; set \"channel\", or \"encoding\" if it is Terrain-RGB or Terrarium",
                      node_value_of(self, "file")->text, facts->doubt);
    }
    if (!reader || reader->min != 0 || reader->max != 1 || !facts->holds_codes) {
        return 0;
    }
    // A GIS writes a mask as bytes of 0 and 1, which mean what they say.
    if (!data->is_binary) {
        data->is_binary = import_is_binary(data->samples) ? 1 : -1;
    }
    return data->is_binary > 0 ? 0 : PORT_MASK;
}

// Running.

// How many cells make one sample at a coarser step. Round a closed world the blocks must fit
// exactly.
static int64_t block_size(coordinate own_step, coordinate wanted_step, int64_t count,
                          bool comes_round)
{
    int64_t block = greater(lesser(llrint((double)wanted_step / (double)own_step), count), 1);
    while (comes_round && count % block) {
        block--;
    }
    return block;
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
static window needed_part(window whole, const raster_view *wanted)
{
    if (wanted->is_window && window_contains(whole, wanted->window)) {
        return wanted->window;
    }
    bounds limits = window_bounds(whole), area = wanted->bounds;
    area = (bounds){within(area.west, limits.west, limits.east),
                    within(area.south, limits.south, limits.north),
                    within(area.east, limits.west, limits.east),
                    within(area.north, limits.south, limits.north)};
    return window_intersection(whole, window_covering(whole.lattice, area, 1));
}

// Where a part reaches an end of a raster that comes round, it takes in all of that axis. Returns
// whether it did, and then needs a margin from the other end.
static bool widen_round(const op_call *call, window whole, window *part, bool wraps[2])
{
    const bool *comes_round = ((const imported *)call->node->data)->comes_round;
    bool at_side = part->column == whole.column ||
                   part->column + part->columns == whole.column + whole.columns;
    bool at_end = part->row == whole.row || part->row + part->rows == whole.row + whole.rows;
    wraps[0] = comes_round[0] && (at_side || (at_end && call->world->planet));
    wraps[1] = comes_round[1] && at_end;
    if (wraps[0]) {
        part->column = whole.column;
        part->columns = whole.columns;
    }
    if (wraps[1]) {
        part->row = whole.row;
        part->rows = whole.rows;
    }
    return wraps[0] || wraps[1];
}

// One layer on the call's domain, with its edges continued.
static field sample_layer(op_call *call, const raster_view *view, raster_layer layer)
{
    const imported *data = call->node->data;
    op_interpolation method = (op_interpolation)op_integer(call, "interpolation");
    window cells = data->grid.window, area = call->domain.window;
    reduction wanted = {
        .layer = layer,
        .block_columns = block_size(cells.lattice.step_x,
                                    call->world->planet ? area.lattice.step_y : area.lattice.step_x,
                                    cells.columns, data->comes_round[0]),
        .block_rows =
            block_size(cells.lattice.step_y, area.lattice.step_y, cells.rows, data->comes_round[1]),
        .picks = method == OP_NEAREST};
    window whole = window_of_blocks(cells, wanted.block_columns, wanted.block_rows);
    window part = needed_part(whole, view);
    bool wraps[2];
    bool is_padded = !(view->is_window && window_contains(whole, view->window)) &&
                     widen_round(call, whole, &part, wraps);
    wanted.part =
        (raster_part){part.column - whole.column, part.row - whole.row, part.columns, part.rows};

    field source = op_scratch(call, part);
    if (op_is_live(call)) {
        terrain_error *cause = NULL;
        float *samples = import_reduce(data->samples, wanted, op_observer(call), &cause);
        if (samples) {
            op_write_field(call, source, samples);
            report_void_guess(call->node, op_observer(call));
        } else {
            fail_about_file(call->node, cause, op_error(call));
        }
        free(samples);
    }
    source = is_padded ? op_padded_round(call, source, wraps) : source;
    field samples = view->is_window
                        ? op_interpolate_on(call, source, method, view->window)
                        : op_interpolate_at(call, source, method, area, view->positions);
    samples.window = area;
    return samples;
}

static bounds edges_of_data(op_call *call)
{
    const imported *data = call->node->data;
    return op_integer(call, "outside") == OUTSIDE_IS_NO_DATA ? data->edges : BOUNDS_EVERYWHERE;
}

// From `black` to `white` becomes 0 to 1, and where there is no data `filler` stands.
typedef struct {
    field samples;
    double black, white;
} shades;

static void store_shares(op_call *call, const raster_view *view, field result, shades from,
                         float filler)
{
    bounds edges = edges_of_data(call);
    launch_share_inside(call, each_vector(call->domain.window), view->positions, result,
                        from.samples, arg_long4(edges.west, edges.south, edges.east, edges.north),
                        arg_float4(from.black, from.white - from.black, filler, 0));
}

// A raster with no colours is grey, and opaque where it has data.
static shades shades_of(op_call *call, const raster_view *view, raster_layer layer, field values)
{
    const raster_facts *facts = &((const imported *)call->node->data)->samples->facts;
    return facts->has_colors      ? (shades){sample_layer(call, view, layer), 0, 1}
           : layer == LAYER_ALPHA ? (shades){values, 0, 0}
                                  : (shades){values, facts->black, facts->white};
}

static void run(op_call *call)
{
    const raster_facts *facts = &((const imported *)call->node->data)->samples->facts;
    raster_view view = import_view(call);
    bool wants_color = op_wants(call, "color");
    field values = {0}, color = wants_color ? op_output(call, "color") : (field){0};
    if (op_wants(call, "output") || op_wants(call, "mask") || !facts->has_colors ||
        (wants_color && facts->alpha_is_data)) {
        values = sample_layer(call, &view, LAYER_VALUES);
    }
    if (op_wants(call, "output")) {
        bounds edges = edges_of_data(call);
        launch_void_outside(call, each_vector(call->domain.window), view.positions,
                            op_output(call, "output"), values,
                            arg_long4(edges.west, edges.south, edges.east, edges.north));
    }
    if (op_wants(call, "mask")) {
        store_shares(call, &view, op_output(call, "mask"),
                     (shades){values, facts->black, facts->white}, NAN);
    }
    for (raster_layer layer = LAYER_RED; layer <= LAYER_ALPHA; layer++) {
        bool wants_field = op_wants(call, ports[layer].name);
        shades channel =
            wants_field || wants_color ? shades_of(call, &view, layer, values) : (shades){0};
        if (wants_field) {
            store_shares(call, &view, op_output(call, ports[layer].name), channel,
                         layer == LAYER_ALPHA ? 0 : NAN);
        }
        if (wants_color) {
            channel =
                layer == LAYER_ALPHA && facts->alpha_is_data ? (shades){values, 0, 0} : channel;
            store_shares(call, &view, field_plane(color, (int)layer - LAYER_RED), channel, 0);
        }
    }
}

const op op_import = {
    .name = "import",
    .summary = "Reads heights, a mask or colours from a file.",
    .reach = OP_POINT,
    .revision = 2,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .load = load,
    .unload = unload,
    .settle = settle,
    .serve = serve,
    .run = run,
    .sample =
        "{\"nodes\": {\"sample\": {\"op\": \"import\", \"file\": \"examples/data/butte.asc\"}}}",
};
