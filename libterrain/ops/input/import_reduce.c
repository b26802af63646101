// Shrinks a raster while reading it, so that a preview of a huge file needs little memory.
#include "ops/input/import.h"

#include "base/observer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double sum;
    int64_t count;
} tally;

typedef struct {
    raster *samples;
    reduction wanted;
    // The raster's columns that the part covers, and room for one row of them.
    int64_t first_column, columns;
    float *line;
    tally *tallies;
} reducer;

static bool read_line(reducer *self, int64_t row, terrain_error **error)
{
    raster_part line = {self->first_column, row, self->columns, 1};
    return raster_read(self->samples, line, self->line, error);
}

static bool pick_row(reducer *self, int64_t first_row, int64_t rows, float *result,
                     terrain_error **error)
{
    int64_t block = self->wanted.block_columns;
    bool ok = read_line(self, first_row + rows / 2, error);
    for (int64_t i = 0; ok && i < self->wanted.part.columns; i++) {
        result[i] = self->line[i * block + lesser(block, self->columns - i * block) / 2];
    }
    return ok;
}

static bool average_row(reducer *self, int64_t first_row, int64_t rows, float *result,
                        terrain_error **error)
{
    int64_t block = self->wanted.block_columns, count = self->wanted.part.columns;
    memset(self->tallies, 0, count * sizeof *self->tallies);
    for (int64_t row = first_row; row < first_row + rows; row++) {
        if (!read_line(self, row, error)) {
            return false;
        }
        for (int64_t i = 0, column = 0; i < count; i++) {
            for (int64_t end = lesser(column + block, self->columns); column < end; column++) {
                bool has_data = !isnan(self->line[column]);
                self->tallies[i].sum += has_data ? self->line[column] : 0;
                self->tallies[i].count += has_data;
            }
        }
    }
    for (int64_t i = 0; i < count; i++) {
        tally cells = self->tallies[i];
        result[i] = cells.count ? (float)(cells.sum / (double)cells.count) : NAN;
    }
    return true;
}

static bool reduce(raster *samples, reduction wanted, float *result,
                   const terrain_observer *observer, terrain_error **error)
{
    const raster_facts *facts = raster_facts_of(samples);
    raster_part part = wanted.part;
    reducer self = {samples, wanted, part.column * wanted.block_columns};
    self.columns = lesser(part.columns * wanted.block_columns, facts->columns - self.first_column);
    self.line = malloc(self.columns * sizeof *self.line);
    self.tallies = malloc(part.columns * sizeof *self.tallies);
    bool ok = (self.line && self.tallies) || fail_no_memory(error);
    for (int64_t row = 0; ok && row < part.rows; row++) {
        int64_t first = (part.row + row) * wanted.block_rows;
        int64_t rows = lesser(wanted.block_rows, facts->rows - first);
        ok = (wanted.picks ? pick_row : average_row)(&self, first, rows,
                                                     result + row * part.columns, error) &&
             observer_progress(observer, "reading", (double)row / (double)part.rows, error);
    }
    free(self.line);
    free(self.tallies);
    return ok;
}

float *import_reduce(raster *samples, reduction wanted, const terrain_observer *observer,
                     terrain_error **error)
{
    float *result = malloc(wanted.part.columns * wanted.part.rows * sizeof *result);
    bool ok = !result ? fail_no_memory(error)
              : wanted.block_columns == 1 && wanted.block_rows == 1
                  ? raster_read(samples, wanted.part, result, error)
                  : reduce(samples, wanted, result, observer, error);
    if (!ok) {
        free(result);
        return NULL;
    }
    return result;
}
