// Choosing one grid for tiles, and laying each on it.
#include "io/gis/crs.h"
#include "io/mosaic.h"
#include "io/mosaic_pieces.h"
#include "io/warp.h"

#include <math.h>

// One that states no system is taken to share that of the others.
static bool shares_system(const georeference *a, const georeference *b)
{
    return *a->system && *b->system ? crs_same(a->system, b->system)
                                    : a->in_degrees == b->in_degrees;
}

static void choose_grid(mosaic *self)
{
    georeference *grid = &self->base.facts.georeference;
    for (size_t i = 1; i < self->count; i++) {
        const georeference *own = &self->pieces[i].samples->facts.georeference;
        bool is_finer = own->cell_x * own->cell_y < grid->cell_x * grid->cell_y * (1 - 1e-6);
        if ((is_finer || (*own->system && !*grid->system)) && shares_system(own, grid)) {
            double shift = grid->in_degrees ? 360 * rint((own->west - grid->west) / 360) : 0;
            *grid = *own;
            grid->west -= shift;
        }
    }
}

// Which turn of the globe the tiles lie on.
typedef struct {
    // Degrees by which to move tiles west of Greenwich, and the middle of all once that is done.
    double shift, middle;
} turning;

// They move if that brings them much nearer to the others, as it does across the antimeridian, or
// keeps them all within one turn.
static turning choose_turn(const mosaic *self)
{
    double least[2] = {INFINITY, INFINITY}, most[2] = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < self->count; i++) {
        const raster_facts *facts = &self->pieces[i].samples->facts;
        const georeference *own = &facts->georeference;
        for (int moved = 0; own->in_degrees && moved < 2; moved++) {
            double west = own->west + (moved && own->west < -own->cell_x ? 360 : 0);
            // Between the middles of cells, since a global grid may repeat a column.
            least[moved] = fmin(least[moved], west + own->cell_x / 2);
            most[moved] = fmax(most[moved], west + own->cell_x * ((double)facts->columns - 0.5));
        }
    }
    double width = most[0] - least[0], saved = width - (most[1] - least[1]);
    bool moves = saved > 90 || (width > 360 + 1e-6 && saved > 1e-6);
    return (turning){moves ? 360 : 0, (least[moves] + most[moves]) / 2};
}

// The tile's edges, in cells from the grid's corner: left, top, right and bottom.
static bool find_edges(const georeference *grid, const raster_facts *tile, bool is_foreign,
                       turning turn, double edges[4], terrain_error **error)
{
    const georeference *own = &tile->georeference;
    double west = own->west + (own->in_degrees && own->west < -own->cell_x ? turn.shift : 0);
    double box[] = {west, own->north - own->cell_y * (double)tile->rows,
                    west + own->cell_x * (double)tile->columns, own->north};
    if (is_foreign && (!*warp_system_of(own) || !*warp_system_of(grid))) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "joins tiles in degrees with others that state no coordinate system");
    }
    if (is_foreign && !warp_box(warp_system_of(own), warp_system_of(grid),
                                grid->in_degrees ? turn.middle : NAN, box, error)) {
        return fail(error, TERRAIN_BAD_INPUT,
                    "has a tile with no place in the coordinate system of the first");
    }
    edges[0] = (box[0] - grid->west) / grid->cell_x;
    edges[1] = (grid->north - box[3]) / grid->cell_y;
    edges[2] = (box[2] - grid->west) / grid->cell_x;
    edges[3] = (grid->north - box[1]) / grid->cell_y;
    return fabs(edges[0]) + fabs(edges[1]) + fabs(edges[2]) + fabs(edges[3]) < 1e15 ||
           fail(error, TERRAIN_OVER_LIMIT, "has tiles that lie too far apart to be joined");
}

static bool lay_piece(mosaic *self, piece *tile, turning turn, const raster_options *options,
                      terrain_error **error)
{
    const georeference *grid = &self->base.facts.georeference;
    raster_facts *facts = &tile->samples->facts;
    bool is_foreign = !shares_system(&facts->georeference, grid);
    double edges[4] = {0};
    if (!find_edges(grid, facts, is_foreign, turn, edges, error)) {
        return false;
    }
    tile->column = llrint(edges[0]);
    tile->row = llrint(edges[1]);
    double error_in_cells = fmax(fmax(fabs(edges[0] - (double)tile->column),
                                      fabs(edges[2] - (double)(tile->column + facts->columns))),
                                 fmax(fabs(edges[1] - (double)tile->row),
                                      fabs(edges[3] - (double)(tile->row + facts->rows))));
    if (!is_foreign && error_in_cells < GRID_TOLERANCE) {
        return true;
    }
    warp_grid onto = {is_foreign ? grid->system : facts->georeference.system, grid->in_degrees,
                      grid->west + (double)tile->column * grid->cell_x,
                      grid->north - (double)tile->row * grid->cell_y, grid->cell_x, grid->cell_y,
                      fmax(rint(edges[2]) - (double)tile->column, 1),
                      fmax(rint(edges[3]) - (double)tile->row, 1),
                      // Its outer samples may lie on its very edge.
                      .extends = !is_foreign};
    return (tile->samples = warp_onto(tile->samples, onto, options, error)) != NULL;
}

// What does not hold of every tile does not hold of the mosaic.
static void merge_facts(raster_facts *all, const raster_facts *tile)
{
    georeference *place = &all->georeference;
    const georeference *own = &tile->georeference;
    if (own->type != place->type || !own->has_no_data || own->no_data != place->no_data) {
        place->type = SAMPLE_FLOAT32;
        place->has_no_data = true;
        place->no_data = NAN;
    }
    all->holds_codes &= tile->holds_codes && tile->white == all->white;
    all->alpha_is_data |= tile->alpha_is_data;
    all->has_colors &= tile->has_colors;
    all->meaning = HASH_ADD(all->meaning, tile->meaning);
}

static bool enclose_pieces(mosaic *self, const raster_options *options, terrain_error **error)
{
    int64_t left = INT64_MAX, top = INT64_MAX, right = INT64_MIN, bottom = INT64_MIN;
    uint64_t most_bytes = 0;
    for (const piece *tile = self->pieces; tile < self->pieces + self->count; tile++) {
        const raster_facts *facts = &tile->samples->facts;
        left = tile->column < left ? tile->column : left;
        top = tile->row < top ? tile->row : top;
        right = tile->column + facts->columns > right ? tile->column + facts->columns : right;
        bottom = tile->row + facts->rows > bottom ? tile->row + facts->rows : bottom;
        most_bytes =
            tile->samples->working_bytes > most_bytes ? tile->samples->working_bytes : most_bytes;
        merge_facts(&self->base.facts, facts);
    }
    for (piece *tile = self->pieces; tile < self->pieces + self->count; tile++) {
        tile->column -= left;
        tile->row -= top;
    }
    georeference *grid = &self->base.facts.georeference;
    grid->west += (double)left * grid->cell_x;
    grid->north -= (double)top * grid->cell_y;
    // A read is a band across the mosaic.
    double across = (double)(right - left) / (double)self->pieces[0].samples->facts.columns;
    double awake = fmin(fmin(MOST_IDLE + 2 * across, MOST_AWAKE), (double)self->count);
    self->base.working_bytes = most_bytes * (uint64_t)awake;
    return raster_set_size(&self->base.facts, (double)(right - left), (double)(bottom - top),
                           options, error);
}

raster *mosaic_join(raster **tiles, size_t count, const raster_options *options,
                    terrain_error **error)
{
    mosaic *self = mosaic_create(tiles, count, error);
    if (!self) {
        return NULL;
    }
    choose_grid(self);
    turning turn = choose_turn(self);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = lay_piece(self, &self->pieces[i], turn, options, error);
    }
    return mosaic_finish(self, ok && enclose_pieces(self, options, error));
}
