#include "io/raster_write.h"

#include "base/text.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

raster_writer *raster_writer_begin(const raster_format *format, const raster_layout *layout,
                                   FILE *stream, terrain_error **error)
{
    raster_writer *self = calloc(1, format->writer_size);
    if (!self) {
        fail_no_memory(error);
        return NULL;
    }
    *self = (raster_writer){format, *layout, stream};
    if (format->begin && !format->begin(self, error)) {
        raster_writer_free(self);
        return NULL;
    }
    return self;
}

bool raster_writer_finish(raster_writer *self, terrain_error **error)
{
    return !self->format->finish || self->format->finish(self, error);
}

void raster_writer_free(raster_writer *self)
{
    if (self && self->format->release) {
        self->format->release(self);
    }
    free(self);
}

bool raster_put(raster_writer *self, const void *bytes, size_t count, terrain_error **error)
{
    return fwrite(bytes, 1, count, self->stream) == count || fail_writing(error, self->layout.name);
}

bool raster_check_sides(const raster_writer *self, int64_t longest, terrain_error **error)
{
    return (self->layout.columns <= longest && self->layout.rows <= longest) ||
           fail_at(error, TERRAIN_OVER_LIMIT, (error_place){.file = self->layout.name},
                   "%s holds at most %" PRId64 " samples a side; write tiles instead",
                   self->format->name, longest);
}

short_text number_text(double value)
{
    short_text result;
    locale_t previous = c_locale_enter();
    int digits = DBL_DIG;
    do {
        snprintf(result.text, sizeof result.text, "%.*g", digits, value);
    } while (digits++ < DBL_DECIMAL_DIG && strtod(result.text, NULL) != value);
    c_locale_leave(previous);
    return result;
}

short_text range_text(value_range range)
{
    short_text result;
    snprintf(result.text, sizeof result.text, "%.26s:%.26s", number_text(range.low).text,
             number_text(range.high).text);
    return result;
}
