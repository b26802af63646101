#include "work/tile.h"

#include "work/projected.h"
#include "work/tile_png.h"

#include <math.h>
#include <string.h>

enum { SURVEY_SIDE = 64, COLOR_CHANNELS = 4 };

typedef struct {
    buffer floats;
    size_t channels;
} raster;

static bool evaluate(const build *source, const terrain_lattice *lattice, terrain_window window,
                     raster *result, json_t **problem)
{
    terrain_request request = source->request;
    request.lattice = lattice;
    request.window = window;
    terrain_export_options options = {
        sizeof options,
        .select = source->export.select,
        .format = "f32",
        .request = &request,
    };
    bool done = product_export(source, options, &result->floats, problem);
    result->channels = result->floats.size / sizeof(float) / (window.columns * window.rows);
    return done;
}

// That of the tile's zoom, or of another if the world's projection makes its pixels twice as large.
static terrain_lattice lattice_under(terrain_lattice usual, const double (*points)[2], int size)
{
    double step = 0;
    for (int i = 0; i + size < size * size && !(step > 0); i++) {
        step = hypot(points[i + size][0] - points[i][0], points[i + size][1] - points[i][1]);
    }
    if (step > 2 * usual.spacing_x) {
        usual.spacing_x = usual.spacing_y = ldexp(usual.spacing_x, ilogb(step / usual.spacing_x));
    }
    return usual;
}

// Into four floats a point, of which a field takes the first.
static bool evaluate_points(const build *source, const terrain_lattice *lattice,
                            const double *points, size_t count, float (*samples)[COLOR_CHANNELS],
                            size_t *channels, json_t **problem)
{
    terrain_request request = source->request;
    request.lattice = lattice;
    request.window = (terrain_window){0};
    request.points = points;
    request.point_count = count;
    terrain_target target = {sizeof target, *samples, source->export.select,
                             .sample_stride = sizeof *samples};
    // No colour has this alpha, so it stays only beside a field.
    samples[0][COLOR_CHANNELS - 1] = -1;
    terrain_error *error = NULL;
    bool done = terrain_evaluate(source->engine->context, source->loaded->graph, &request, &target,
                                 1, &error) ||
                problem_from_library(problem, error);
    *channels = samples[0][COLOR_CHANNELS - 1] == -1 ? 1 : COLOR_CHANNELS;
    return done;
}

typedef struct {
    double point[2], packed[2];
    float samples[COLOR_CHANNELS];
} pixel_memory;

// Gives the whole tile with NaN beyond the world, or nothing if all of it lies there.
static bool evaluate_projected(const build *source, tile_address tile, terrain_lattice lattice,
                               raster *result, json_t **problem)
{
    size_t pixels = (size_t)tile.size * tile.size, inside = 0;
    buffer memory = {&source->engine->request_memory};
    if (!buffer_reserve(&memory, pixels * sizeof(pixel_memory), problem)) {
        return false;
    }
    double(*points)[2] = (double(*)[2])memory.bytes, (*packed)[2] = points + pixels;
    float(*samples)[COLOR_CHANNELS] = (float(*)[COLOR_CHANNELS])(packed + pixels);
    bool done = projected_locate(source->loaded, tile, points, problem);
    for (size_t i = 0; done && i < pixels; i++) {
        memcpy(packed[inside], points[i], sizeof *points);
        inside += !isnan(points[i][0]);
    }
    if (inside) {
        lattice = lattice_under(lattice, points, tile.size);
        done = evaluate_points(source, &lattice, *packed, inside, samples, &result->channels,
                               problem) &&
               buffer_reserve(&result->floats, pixels * result->channels * sizeof(float), problem);
    }
    result->floats.size = done && inside ? pixels * result->channels * sizeof(float) : 0;
    float *to = (float *)result->floats.bytes;
    for (size_t i = 0, taken = 0; result->floats.size && i < pixels; i++) {
        for (size_t channel = 0; channel < result->channels; channel++) {
            *to++ = isnan(points[i][0]) ? NAN : samples[taken][channel];
        }
        taken += !isnan(points[i][0]);
    }
    buffer_clear(&memory);
    return done;
}

// Samples the whole world coarsely. Every tile asks for the same, so the library has it cached.
static bool survey(const build *source, size_t *channels, float *lowest, json_t **problem)
{
    const terrain_world *world = &source->loaded->world;
    int64_t across = (world->columns - 1) / SURVEY_SIDE + 1;
    int64_t down = (world->rows - 1) / SURVEY_SIDE + 1;
    terrain_lattice lattice = {world->x, world->y, world->spacing_x * across,
                               world->spacing_y * down};
    terrain_window window = {0, 0, (world->columns - 1) / across + 1, (world->rows - 1) / down + 1};
    raster coarse = {{&source->engine->request_memory}};
    bool done = evaluate(source, &lattice, window, &coarse, problem);
    float least = NAN;
    for (size_t i = 0; i < coarse.floats.size / sizeof(float); i++) {
        least = fminf(least, ((const float *)coarse.floats.bytes)[i]);
    }
    *lowest = isnan(least) ? 0 : least;
    *channels = coarse.channels;
    buffer_clear(&coarse.floats);
    return done;
}

static bool has_gaps(const raster *part, size_t samples)
{
    bool gaps = part->floats.size < samples * sizeof(float) * (part->channels ? part->channels : 1);
    for (size_t i = 0; !gaps && part->channels == 1 && i < samples; i++) {
        gaps = isnan(((const float *)part->floats.bytes)[i]);
    }
    return gaps;
}

// Sets `part` in its place on the tile, with `filler` around it and in its voids.
static bool compose(const tile_placement *placed, const raster *part, float filler, buffer *tile,
                    json_t **problem)
{
    const terrain_window *whole = &placed->whole, *inside = &placed->inside;
    size_t count = whole->columns * whole->rows * part->channels;
    if (!buffer_reserve(tile, count * sizeof(float), problem)) {
        return false;
    }
    tile->size = count * sizeof(float);
    float *samples = (float *)tile->bytes;
    for (size_t i = 0; i < count; i++) {
        samples[i] = filler;
    }
    const float *from = (const float *)part->floats.bytes;
    for (int64_t row = 0; from && row < inside->rows; row++) {
        size_t first =
            (inside->row - whole->row + row) * whole->columns + inside->column - whole->column;
        float *to = samples + first * part->channels;
        for (size_t i = 0; i < inside->columns * part->channels; i++, from++) {
            to[i] = isnan(*from) ? filler : *from;
        }
    }
    return true;
}

static bool sample_tile(const build *source, const tile_request *tile, raster *whole,
                        json_t **problem)
{
    terrain_world world = projected_world(source->loaded);
    tile_placement placed = mercator_place(&world, tile->address);
    raster part = {{&source->engine->request_memory}};
    bool done;
    if (projected_applies(source->loaded)) {
        placed.inside = placed.whole;
        done = evaluate_projected(source, tile->address, placed.lattice, &part, problem);
    } else {
        done = !placed.inside.columns || !placed.inside.rows ||
               evaluate(source, &placed.lattice, placed.inside, &part, problem);
    }
    float lowest = 0;
    if (done && has_gaps(&part, placed.whole.columns * placed.whole.rows) &&
        (isnan(tile->outside) || !part.channels)) {
        done = survey(source, &part.channels, &lowest, problem);
    }
    float height = isnan(tile->outside) ? lowest : (float)tile->outside;
    done =
        done && compose(&placed, &part, part.channels == 1 ? height : 0, &whole->floats, problem);
    whole->channels = part.channels;
    buffer_clear(&part.floats);
    return done;
}

static bool admit_tile(build *source, const void *detail, product *result, json_t **problem)
{
    const tile_request *tile = detail;
    terrain_world world = projected_world(source->loaded);
    tile_placement placed = mercator_place(&world, tile->address);
    source->request.window = (terrain_window){0, 0, 1, 1};
    // A projected tile may meet the world where this lattice does not, and costs about as much.
    if (projected_applies(source->loaded)) {
        placed.inside = mercator_central_part(&world, tile->address);
    }
    if (placed.inside.columns && placed.inside.rows) {
        source->request.lattice = &placed.lattice;
        source->request.window = placed.inside;
    }
    bool planned = build_plan(source, BUILD_RENDER, build_output(source), problem);
    source->request.lattice = NULL;
    size_t samples = placed.whole.columns * placed.whole.rows;
    return planned && buffer_reserve(&result->body, samples * sizeof(float), problem);
}

static bool make_tile(build *source, const void *detail, product *result, json_t **problem)
{
    const tile_request *tile = detail;
    int size = tile->address.size;
    raster whole = {{&source->engine->request_memory}};
    bool done = sample_tile(source, tile, &whole, problem);
    const float *samples = (const float *)whole.floats.bytes;
    if (tile->encoding == TILE_FLOATS) {
        done = done && buffer_append(&result->body, samples, whole.floats.size, problem);
        product_set_header(result, "Content-Type", "application/octet-stream");
        product_set_header(result, "Terrain-Channels", "%zu", whole.channels);
    } else {
        done =
            done && (whole.channels == COLOR_CHANNELS
                         ? tile_png_colors(samples, size, &result->body, problem)
                         : tile_png_heights(samples, size, tile->encoding, &result->body, problem));
        product_set_header(result, "Content-Type", "image/png");
        if (done && whole.channels == 1) {
            tile_png_check_heights(source, samples, size, tile->encoding);
        }
    }
    product_set_warnings(result, source->warnings);
    product_set_header(result, "Terrain-Columns", "%d", size);
    product_set_header(result, "Terrain-Rows", "%d", size);
    buffer_clear(&whole.floats);
    return done;
}

const render_kind tile_render = {admit_tile, make_tile, sizeof(tile_request)};
