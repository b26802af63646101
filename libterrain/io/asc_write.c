// Esri ASCII grids.
#include "base/text.h"
#include "io/raster_write.h"

#include <inttypes.h>
#include <math.h>

// The customary -9999 is a real depth in the Mariana Trench.
#define NO_DATA "-99999"

static bool begin(raster_writer *self, terrain_error **error)
{
    const raster_layout *layout = &self->layout;
    const georeference *place = &layout->place;
    fprintf(self->stream, "ncols %" PRId64 "\nnrows %" PRId64 "\nxllcorner %s\nyllcorner %s\n",
            layout->columns, layout->rows, number_text(place->west).text,
            number_text(place->north - (double)layout->rows * place->cell_y).text);
    if (place->cell_x == place->cell_y) {
        fprintf(self->stream, "cellsize %s\n", number_text(place->cell_x).text);
    } else {
        fprintf(self->stream, "dx %s\ndy %s\n", number_text(place->cell_x).text,
                number_text(place->cell_y).text);
    }
    fputs("NODATA_value " NO_DATA "\n", self->stream);
    return !ferror(self->stream) || fail_writing(error, layout->name);
}

static bool write_band(raster_writer *self, raster_band band, terrain_error **error)
{
    locale_t previous = c_locale_enter();
    int64_t columns = self->layout.columns;
    int written = 0;
    for (int64_t i = 0; i < band.rows * columns && written >= 0; i++) {
        char after = (i + 1) % columns ? ' ' : '\n';
        written = isfinite(band.samples[i])
                      ? fprintf(self->stream, "%.9g%c", band.samples[i], after)
                      : fprintf(self->stream, NO_DATA "%c", after);
    }
    bool ok = written >= 0 || fail_writing(error, self->layout.name);
    c_locale_leave(previous);
    return ok;
}

const raster_format format_asc = {
    "asc",
    "asc",
    "text/plain",
    .keeps_voids = true,
    .writer_size = sizeof(raster_writer),
    .begin = begin,
    .write = write_band,
};
