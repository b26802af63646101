// Turns the values that a reader finds into metres and voids.
#include "io/raster.h"

#include "base/text.h"
#include "base/vectors.h"
#include "io/reader.h"

#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    // Up to this many cells a file is decoded at once and closed.
    MOST_CELLS_HELD = 1 << 21,
    // A longer file is known by its size, date and ends, so that opening it stays quick.
    MOST_BYTES_HASHED = 1 << 28,
    // The state of such a file's reader comes and goes unannounced, up to this size.
    MOST_PASSING_BYTES = 16 * MOST_CELLS_HELD,
    // Stands for a descriptor and the small state of any reader.
    OPEN_FILE_BYTES = 1 << 20,
    HASH_BLOCK = 1 << 16,
    ROW_PIECE = 1024,
};

// What SRTM uses for a void. Converters often keep it and lose the tag.
#define CUSTOMARY_VOID (-32768.0)
// No height is so large: GIS programs mark voids with the ends of a float's range.
#define LEAST_HUGE 1e30

struct raster {
    reader source;
    // Stored values that mark voids; NaN where there is none.
    double voids[2];
    bool holds_floats;
    bool guesses_voids, guessed_a_void, told_of_guess;
    // The whole raster, or NULL while `source` is open.
    const float *heights;
    float *decoded;
    struct stat opened_as;
    pthread_mutex_t lock;
};

static raster *raster_create(terrain_error **error)
{
    raster *self = calloc(1, sizeof *self);
    if (!self) {
        fail_no_memory(error);
        return NULL;
    }
    self->source.descriptor = -1;
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

static void close_source(reader *source)
{
    if (source->state) {
        source->free_state(source->state);
    }
    if (source->descriptor >= 0) {
        close(source->descriptor);
    }
    source->state = NULL;
    source->descriptor = -1;
}

void raster_close(raster *self)
{
    if (self) {
        close_source(&self->source);
        pthread_mutex_destroy(&self->lock);
        free(self->decoded);
        free(self);
    }
}

const raster_facts *raster_facts_of(const raster *self)
{
    return &self->source.facts;
}

static bool open_file(raster *self, const char *path, terrain_error **error)
{
    // Without O_NONBLOCK, opening a pipe waits for a writer.
    self->source.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (self->source.descriptor < 0 || fstat(self->source.descriptor, &self->opened_as) != 0) {
        return fail_reading(error, NULL);
    }
    self->source.file_size = self->opened_as.st_size;
    return S_ISREG(self->opened_as.st_mode) ||
           fail(error, TERRAIN_BAD_INPUT, "is not a regular file");
}

static bool hash_file(raster *self, terrain_error **error)
{
    int64_t size = self->source.file_size, stride = HASH_BLOCK;
    hash key = HASH_ADD((hash){0}, size);
    if (size > MOST_BYTES_HASHED) {
        key = HASH_ADD(key, self->opened_as.st_mtim.tv_sec);
        key = HASH_ADD(key, self->opened_as.st_mtim.tv_nsec);
        stride = size - HASH_BLOCK;
    }
    char *block = malloc(HASH_BLOCK);
    bool ok = block || fail_no_memory(error);
    for (int64_t offset = 0; ok && offset < size; offset += stride) {
        size_t count = size - offset < HASH_BLOCK ? size - offset : HASH_BLOCK;
        ok = reader_bytes(&self->source, offset, block, count, error);
        key = ok ? hash_add(key, block, count) : key;
    }
    free(block);
    self->source.facts.key = key;
    return ok;
}

static bool settle_scale(reader *source, terrain_error **error)
{
    const raster_options *options = source->options;
    if (encoding_packs_rgb(source->encoding)) {
        source->scale = source->encoding == RASTER_MAPBOX ? 0.1 : 1.0 / 256;
        source->offset = source->encoding == RASTER_MAPBOX ? -10000 : -32768;
        source->full_scale = 0;
    }
    if (options->has_range) {
        if (source->full_scale == 0) {
            return fail(error, TERRAIN_BAD_INPUT,
                        "holds heights, not codes, so \"range\" does not apply; use \"scale\"");
        }
        source->scale = (options->range[1] - options->range[0]) / source->full_scale;
        source->offset = options->range[0];
        source->height_unit = 1;
    }
    double unit = options->scale != 0 ? options->scale : source->height_unit;
    source->scale *= unit != 0 ? unit : 1;
    source->offset *= unit != 0 ? unit : 1;
    return true;
}

static void settle_voids(raster *self)
{
    const raster_options *options = self->source.options;
    georeference *place = &self->source.facts.georeference;
    self->voids[0] = place->has_no_data ? place->no_data : NAN;
    self->voids[1] = options->has_no_data ? options->no_data : NAN;
    self->guesses_voids = !place->has_no_data && !options->has_no_data;
    self->holds_floats = place->type == SAMPLE_FLOAT32;
    if (!place->has_no_data && options->has_no_data) {
        place->has_no_data = true;
        place->no_data = options->no_data;
    }
    if (self->source.scale != 1 || self->source.offset != 0) {
        place->type = SAMPLE_FLOAT32;
        place->no_data = NAN;
    }
}

static bool settle_cells(reader *source, terrain_error **error)
{
    georeference *place = &source->facts.georeference;
    raster_cell_unit unit = source->options->cell_unit;
    if (!source->facts.placed) {
        return true;
    }
    if (unit == CELLS_IN_DEGREES) {
        georeference_use_degrees(place, source->facts.columns, source->facts.rows, WGS84_RADII);
    } else if (unit != CELLS_AS_TAGGED) {
        place->has_center &= !place->in_degrees;
        place->in_degrees = false;
        place->metres_x = place->metres_y = unit == CELLS_IN_FEET ? 0.3048 : 1;
    }
    if (!(isfinite(place->west + place->north + place->cell_x + place->cell_y) &&
          place->cell_x > 0 && place->cell_y > 0)) {
        return fail(error, TERRAIN_BAD_INPUT, "has no usable corner and cell size");
    }
    if (place->in_degrees && !(fabs(place->latitude) < 90)) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "is in degrees but lies beyond a pole; state its \"cell_unit\"");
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
static __attribute__((noinline)) double as_stored(const raster *self, double marker)
{
    return self->holds_floats ? (float)marker : marker;
}

// It has no branches, so that it runs in vectors.
WIDE_VECTORS static void to_heights(raster *self, const double *stored, int64_t count,
                                    float *heights)
{
    double scale = self->source.scale, offset = self->source.offset;
    double first_void = as_stored(self, self->voids[0]);
    double second_void = self->guesses_voids ? CUSTOMARY_VOID : as_stored(self, self->voids[1]);
    for (int64_t i = 0; i < count; i++) {
        double height = stored[i] * scale + offset;
        height = fabs(stored[i]) < LEAST_HUGE ? height : NAN;
        height = stored[i] != first_void ? height : NAN;
        height = stored[i] != second_void ? height : NAN;
        heights[i] = (float)(fabs(height) < LEAST_HUGE ? height : NAN);
    }
    for (int64_t i = 0; self->guesses_voids && !self->guessed_a_void && i < count; i++) {
        self->guessed_a_void = stored[i] == CUSTOMARY_VOID;
    }
}

static bool decode(raster *self, raster_part part, float *heights, terrain_error **error)
{
    reader *source = &self->source;
    double stored[ROW_PIECE];
    source->wanted = part;
    if (source->south_first) {
        source->wanted.row = source->facts.rows - part.row - part.rows;
    }
    for (int64_t row = part.row; row < part.row + part.rows; row++) {
        int64_t file_row = source->south_first ? source->facts.rows - 1 - row : row;
        for (int64_t done = 0; done < part.columns; done += ROW_PIECE) {
            int64_t count = part.columns - done < ROW_PIECE ? part.columns - done : ROW_PIECE;
            if (!source->read_row(source, file_row, part.column + done, count, stored, error)) {
                return false;
            }
            to_heights(self, stored, count, heights);
            heights += count;
        }
    }
    return true;
}

static bool is_held(const reader *source)
{
    return source->facts.columns * source->facts.rows <= MOST_CELLS_HELD;
}

static bool reserve(const raster_options *options, uint64_t bytes, terrain_error **error)
{
    return !options->reserve || options->reserve(options->user, bytes) ||
           fail(error, TERRAIN_OVER_LIMIT, "needs more memory than the graph may take");
}

bool reader_reserve(const reader *self, uint64_t bytes, terrain_error **error)
{
    return (is_held(self) && bytes <= MOST_PASSING_BYTES) || reserve(self->options, bytes, error);
}

// Decodes a small file whole. Of a large one it tries the first and last rows, where voids gather
// and damage shows.
static bool preload(raster *self, terrain_error **error)
{
    int64_t columns = self->source.facts.columns, rows = self->source.facts.rows;
    bool holds = is_held(&self->source);
    if (!reserve(self->source.options, holds ? columns * rows * sizeof(float) : OPEN_FILE_BYTES,
                 error)) {
        return false;
    }
    if (!holds) {
        float piece[ROW_PIECE];
        int64_t count = columns < ROW_PIECE ? columns : ROW_PIECE;
        return decode(self, (raster_part){0, 0, count, 1}, piece, error) &&
               decode(self, (raster_part){columns - count, rows - 1, count, 1}, piece, error);
    }
    self->heights = self->decoded = malloc(columns * rows * sizeof(float));
    bool ok = self->heights ? decode(self, (raster_part){0, 0, columns, rows}, self->decoded, error)
                            : fail_no_memory(error);
    close_source(&self->source);
    return ok;
}

bool raster_take_void_guess(raster *self)
{
    pthread_mutex_lock(&self->lock);
    bool news = self->guessed_a_void && !self->told_of_guess;
    self->told_of_guess |= news;
    pthread_mutex_unlock(&self->lock);
    return news;
}

raster *raster_open(const char *path, const raster_options *options, terrain_error **error)
{
    raster *self = raster_create(error);
    if (!self) {
        return NULL;
    }
    reader *source = &self->source;
    source->path = path;
    source->options = options;
    source->encoding = options->encoding;
    source->scale = source->facts.georeference.metres_x = source->facts.georeference.metres_y = 1;

    locale_t previous = c_locale_enter();
    bool ok = open_file(self, path, error) && reader_open(source, error) &&
              settle_cells(source, error) && settle_scale(source, error) && hash_file(self, error);
    c_locale_leave(previous);
    if (ok) {
        source->south_first ^= options->south_first;
        settle_voids(self);
    }
    if (!ok || !preload(self, error)) {
        raster_close(self);
        return NULL;
    }
    if (self->guessed_a_void) {
        source->facts.georeference.has_no_data = true;
        source->facts.georeference.no_data = CUSTOMARY_VOID;
    }
    source->path = NULL;
    source->options = NULL;
    return self;
}

raster *raster_of_heights(const float *heights, int64_t columns, int64_t rows,
                          terrain_error **error)
{
    raster *self = raster_create(error);
    if (self) {
        self->heights = heights;
        self->source.facts.columns = columns;
        self->source.facts.rows = rows;
    }
    return self;
}

// New contents must not be cached under the key of the old.
static bool check_unchanged(const raster *self, terrain_error **error)
{
    struct stat now;
    if (fstat(self->source.descriptor, &now) != 0) {
        return fail_reading(error, NULL);
    }
    return (now.st_size == self->opened_as.st_size &&
            now.st_mtim.tv_sec == self->opened_as.st_mtim.tv_sec &&
            now.st_mtim.tv_nsec == self->opened_as.st_mtim.tv_nsec) ||
           fail(error, TERRAIN_BAD_INPUT, "has changed since the graph was loaded; load it again");
}

bool raster_read(raster *self, raster_part part, float *heights, terrain_error **error)
{
    if (self->heights) {
        for (int64_t row = 0; row < part.rows; row++) {
            memcpy(heights + row * part.columns,
                   self->heights + (part.row + row) * self->source.facts.columns + part.column,
                   part.columns * sizeof(float));
        }
        return true;
    }
    pthread_mutex_lock(&self->lock);
    bool ok = check_unchanged(self, error) && decode(self, part, heights, error);
    pthread_mutex_unlock(&self->lock);
    return ok;
}
