// One file as a raster: turns the values that a reader finds into metres and voids.
#include "base/os/threads.h"
#include "base/text.h"
#include "base/vectors.h"
#include "io/reader.h"
#include "io/warp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    // Stands for a descriptor and the small state of any reader.
    OPEN_FILE_BYTES = 1 << 20,
    ROW_PIECE = 1024,
};

// No height is so large: GIS programs mark voids with the ends of a float's range.
#define LEAST_HUGE 1e30

typedef struct {
    raster base;
    reader source;
    // Stored values that mark voids; NaN where there is none.
    double voids[2];
    bool holds_floats, guesses_voids;
    atomic_bool *guessed_a_void;
    os_mutex lock;
} file_raster;

static bool settle_scale(reader *source, terrain_error **error)
{
    const raster_options *options = source->options;
    double highest = source->full_scale;
    if (encoding_packs_rgb(source->encoding)) {
        source->scale = source->encoding == RASTER_MAPBOX ? 0.1 : 1.0 / 256;
        source->offset = source->encoding == RASTER_MAPBOX ? -10000 : -32768;
        highest = 0;
    }
    if (options->has_range) {
        if (highest == 0) {
            return fail(error, TERRAIN_BAD_INPUT,
                        "holds heights, not codes, so \"range\" does not apply; use \"scale\"");
        }
        source->scale = (options->range[1] - options->range[0]) / highest;
        source->offset = options->range[0];
        source->height_unit = 1;
        source->holds_depths = false;
    }
    double unit = options->scale != 0 ? options->scale : source->height_unit;
    unit = (unit != 0 ? unit : 1) * (source->holds_depths ? -1 : 1);
    source->scale *= unit;
    source->offset *= unit;

    raster_facts *facts = &source->facts;
    facts->holds_codes = highest > 1 && source->scale == 1 && source->offset == 0 &&
                         !options->has_range && options->scale == 0;
    facts->black = highest > 0 && source->scale != 0 ? source->offset : 0;
    facts->white = highest > 0 && source->scale != 0 ? source->offset + source->scale * highest : 1;
    return true;
}

static bool type_holds(sample_type type, double value)
{
    static const double ends[][2] = {
        [SAMPLE_INT8] = {INT8_MIN, INT8_MAX},    [SAMPLE_UINT8] = {0, UINT8_MAX},
        [SAMPLE_INT16] = {INT16_MIN, INT16_MAX}, [SAMPLE_UINT16] = {0, UINT16_MAX},
        [SAMPLE_INT32] = {INT32_MIN, INT32_MAX}, [SAMPLE_UINT32] = {0, UINT32_MAX},
    };
    return type == SAMPLE_FLOAT32 || type == SAMPLE_FLOAT64 ||
           (value >= ends[type][0] && value <= ends[type][1] && value == trunc(value));
}

// Whether its type has a value to spare for voids. Under a mask, any code of an image may be data.
static bool can_store_voids(const reader *source)
{
    const georeference *place = &source->facts.georeference;
    bool is_narrow =
        place->type == SAMPLE_INT8 || place->type == SAMPLE_UINT8 || place->type == SAMPLE_UINT16;
    return place->has_no_data ? type_holds(place->type, place->no_data)
                              : !(source->has_mask && is_narrow);
}

static void settle_voids(file_raster *self)
{
    const raster_options *options = self->source.options;
    georeference *place = &self->source.facts.georeference;
    self->voids[0] = place->has_no_data ? place->no_data : NAN;
    self->voids[1] = options->has_no_data ? options->no_data : NAN;
    self->guesses_voids = !place->has_no_data && !options->has_no_data;
    self->guessed_a_void = options->guessed_a_void;
    self->holds_floats = place->type == SAMPLE_FLOAT32;
    if (!place->has_no_data && options->has_no_data) {
        place->has_no_data = true;
        place->no_data = options->no_data;
    }
    // A writer could not give such heights, or such voids, back in the file's own type.
    if (self->source.scale != 1 || self->source.offset != 0 || !can_store_voids(&self->source)) {
        place->type = SAMPLE_FLOAT32;
        place->no_data = NAN;
    }
}

// For a raster that states no system: degrees if nothing else is plausible.
static bool looks_like_degrees(const reader *source)
{
    const georeference *place = &source->facts.georeference;
    double south = place->north - place->cell_y * (double)source->facts.rows;
    double width = place->cell_x * (double)source->facts.columns;
    // A model in metres with cells this small, from a laboratory say, starts at the origin.
    bool at_origin = fabs(place->west) <= place->cell_x && fabs(south) <= place->cell_y;
    bool is_whole_globe = fabs(width - 360) <= 1.5 * place->cell_x &&
                          fabs(place->north + south) <= place->cell_y &&
                          fabs(place->north - 90) <= place->cell_y && fabs(place->west) <= 360;
    return is_whole_globe || (place->cell_x < 0.1 && !at_origin && fabs(place->west) <= 360 &&
                              place->north <= 90.1 && south >= -90.1);
}

static void settle_cell_unit(reader *source)
{
    georeference *place = &source->facts.georeference;
    raster_cell_unit unit = source->options->cell_unit;
    if (unit == CELLS_AS_TAGGED) {
        if (!*place->system && !place->has_stated_unit && !source->is_turned &&
            looks_like_degrees(source)) {
            georeference_use_degrees(place);
            reader_warn(source, "states no coordinate system, and its cells look like degrees and "
                                "are read so; set \"cell_unit\" to confirm or change that");
        }
        return;
    }
    if (place->in_degrees != (unit == CELLS_IN_DEGREES)) {
        *place->system = '\0';
    }
    place->in_degrees = false;
    place->has_stated_unit = true;
    place->metres_x = place->metres_y = unit == CELLS_IN_FEET ? 0.3048 : 1;
    if (unit == CELLS_IN_DEGREES) {
        georeference_use_degrees(place);
    }
}

static bool settle_cells(reader *source, terrain_error **error)
{
    georeference *place = &source->facts.georeference;
    if (!source->facts.placed) {
        return true;
    }
    settle_cell_unit(source);
    if (!source->is_turned &&
        !(isfinite(place->west + place->north + place->cell_x + place->cell_y) &&
          place->cell_x > 0 && place->cell_y > 0)) {
        return fail(error, TERRAIN_BAD_INPUT, "has no usable corner and cell size");
    }
    if (!place->in_degrees && fabs(place->metres_x - 0.3048) < 1e-3 && source->height_unit == 0 &&
        source->options->scale == 0) {
        reader_warn(source, "has cells in feet but no unit for heights, which are read as metres; "
                            "set \"scale\" to 0.3048 if they are feet, or to 1");
    }
    return true;
}

// A tag's decimal, such as -9999.9, stands for the nearest float. Inlined, GCC 12 would drop the
// rounding of a pair of doubles that stay doubles.
static __attribute__((noinline)) double as_stored(const file_raster *self, double marker)
{
    return self->holds_floats ? (float)marker : marker;
}

// It has no branches, so that it runs in vectors.
WIDE_VECTORS static void to_heights(file_raster *self, const double *stored, int64_t count,
                                    float *heights)
{
    double scale = self->source.scale, offset = self->source.offset;
    double first_void = as_stored(self, self->voids[0]);
    double second_void = self->guesses_voids ? CUSTOMARY_VOID : as_stored(self, self->voids[1]);
    int64_t second_voids = 0;
    for (int64_t i = 0; i < count; i++) {
        double height = stored[i] * scale + offset;
        height = fabs(stored[i]) < LEAST_HUGE ? height : NAN;
        height = stored[i] != first_void ? height : NAN;
        height = stored[i] != second_void ? height : NAN;
        heights[i] = (float)(fabs(height) < LEAST_HUGE ? height : NAN);
        second_voids += stored[i] == second_void;
    }
    if (second_voids && self->guesses_voids && self->guessed_a_void) {
        *self->guessed_a_void = true;
    }
}

// The same for floats that are heights as they stand, at half the work.
WIDE_VECTORS static void copy_heights(file_raster *self, const float *stored, int64_t count,
                                      float *heights)
{
    float first_void = (float)self->voids[0];
    float second_void = (float)(self->guesses_voids ? CUSTOMARY_VOID : self->voids[1]);
    int32_t second_voids = 0;
    for (int64_t i = 0; i < count; i++) {
        float height = stored[i] + 0.0F;
        height = fabsf(stored[i]) < (float)LEAST_HUGE ? height : NAN;
        height = stored[i] != first_void ? height : NAN;
        heights[i] = stored[i] != second_void ? height : NAN;
        second_voids |= stored[i] == second_void;
    }
    if (second_voids && self->guesses_voids && self->guessed_a_void) {
        *self->guessed_a_void = true;
    }
}

static void to_shares(const file_raster *self, const double *stored, int64_t count, float *shares)
{
    for (int64_t i = 0; i < count; i++) {
        double share = stored[i] / self->source.full_scale;
        shares[i] = share > 0 ? (float)(share < 1 ? share : 1) : 0;
    }
}

// Up to `*count` samples of a row of the file, which it lessens to how many there were.
static bool decode_piece(file_raster *self, int64_t row, int64_t column, int64_t *count,
                         float *samples, terrain_error **error)
{
    reader *source = &self->source;
    if (source->layer == LAYER_VALUES && source->view_row && self->holds_floats &&
        source->scale == 1 && source->offset == 0) {
        const float *view = source->view_row(source, row, column, count, error);
        if (view) {
            copy_heights(self, view, *count, samples);
        }
        return view != NULL;
    }
    double stored[ROW_PIECE];
    *count = *count < ROW_PIECE ? *count : ROW_PIECE;
    if (!source->read_row(source, row, column, *count, stored, error)) {
        return false;
    }
    if (source->layer == LAYER_VALUES) {
        to_heights(self, stored, *count, samples);
    } else {
        to_shares(self, stored, *count, samples);
    }
    return true;
}

static bool decode(file_raster *self, raster_part part, float *samples, terrain_error **error)
{
    reader *source = &self->source;
    source->wanted = part;
    if (source->south_first) {
        source->wanted.row = source->facts.rows - part.row - part.rows;
    }
    // In the file's order, which is the quick one.
    for (int64_t line = 0; line < part.rows; line++) {
        float *row = samples + (source->south_first ? part.rows - 1 - line : line) * part.columns;
        for (int64_t done = 0, count; done < part.columns; done += count) {
            count = part.columns - done;
            if (!decode_piece(self, source->wanted.row + line, part.column + done, &count,
                              row + done, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool read_file(raster *base, raster_layer layer, raster_part part, float *samples,
                      terrain_error **error)
{
    file_raster *self = (file_raster *)base;
    os_lock(&self->lock);
    self->source.layer = layer;
    bool ok = (self->source.is_in_memory || input_check_unchanged(self->source.file, error)) &&
              decode(self, part, samples, error);
    os_unlock(&self->lock);
    return ok;
}

static void rest_file(raster *base)
{
    file_raster *self = (file_raster *)base;
    os_lock(&self->lock);
    if (self->source.rest) {
        self->source.rest(self->source.state);
    }
    reader_release_bytes(&self->source);
    os_unlock(&self->lock);
}

static void close_file(raster *base)
{
    file_raster *self = (file_raster *)base;
    if (self->source.state) {
        self->source.free_state(self->source.state);
    }
    reader_release_bytes(&self->source);
    free(self);
}

// Bakes hold it, so what it computes may never change. Floats hide the last digits of a unit or a
// decimal, which differ between releases of GDAL and PROJ.
static hash meaning_of(const file_raster *self)
{
    const reader *source = &self->source;
    const georeference *place = &source->facts.georeference;
    bool names_void = fabs(self->voids[0]) < LEAST_HUGE;
    float values[] = {(float)source->scale, (float)source->offset + 0.0F,
                      names_void ? (float)self->voids[0] + 0.0F : INFINITY, source->south_first};
    double upright[] = {place->west, place->cell_x, 0, place->north, 0, place->cell_y};
    hash meaning = HASH_ADD((hash){0}, values);
    for (size_t i = 0; source->facts.placed && i < COUNT_OF(upright); i++) {
        double term = (source->is_turned ? source->turn : upright)[i] + 0.0;
        meaning = HASH_ADD(meaning, term);
    }
    return meaning;
}

static bool open_source(file_raster *self, terrain_error **error)
{
    reader *source = &self->source;
    source->confidential = source->options->confidential;
    source->encoding = source->options->encoding;
    source->scale = source->facts.georeference.metres_x = source->facts.georeference.metres_y = 1;
    locale_t previous = c_locale_enter();
    bool ok =
        reader_open(source, error) && settle_cells(source, error) && settle_scale(source, error);
    c_locale_leave(previous);
    if (ok) {
        source->south_first ^= source->options->south_first;
        settle_voids(self);
        source->facts.meaning = meaning_of(self);
    }
    if (source->is_in_memory) {
        reader_release_bytes(source);
    }
    source->options = NULL;
    return ok;
}

raster *raster_of_file(input_set *files, input_file *file, const raster_options *options,
                       bool is_tile, terrain_error **error)
{
    file_raster *self = calloc(1, sizeof *self);
    if (!self) {
        fail_no_memory(error);
        return NULL;
    }
    self->lock = OS_MUTEX_INIT;
    reader *source = &self->source;
    *source = (reader){files, file, options, .is_tile = is_tile};
    if (!open_source(self, error)) {
        close_file(&self->base);
        return NULL;
    }
    self->base = (raster){source->facts, read_file, rest_file, close_file,
                          OPEN_FILE_BYTES + source->working_bytes};
    if (!source->is_turned) {
        return &self->base;
    }
    raster *upright = warp_upright(&self->base, source->turn, options, error);
    if (upright) {
        upright->facts.turned_columns = source->facts.columns;
        upright->facts.turned_rows = source->facts.rows;
    }
    return upright;
}
