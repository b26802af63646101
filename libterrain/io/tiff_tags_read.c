#include "io/reader.h"

#if TERRAIN_GEOTIFF

#include "base/memory.h"
#include "base/text.h"
#include "io/coordinate_system.h"
#include "io/tiff_tags.h"
#include "io/tiff_tags_read.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { RASTER_TYPE_KEY = 1025, PIXEL_IS_POINT = 2 };

typedef struct {
    const void *values;
    size_t count;
} tag_values;

// How libtiff hands over a tag depends on whether anything in this process has registered it.
static tag_values read_tag(TIFF *file, uint32_t tag, TIFFDataType type)
{
    const TIFFField *field = TIFFFindField(file, tag, TIFF_ANY);
    void *values = NULL;
    if (!field || TIFFFieldDataType(field) != type) {
        return (tag_values){0};
    }
    if (!TIFFFieldPassCount(field)) {
        bool found = type == TIFF_ASCII && TIFFGetField(file, tag, &values) && values;
        return (tag_values){values, found ? strlen(values) : 0};
    }
    uint32_t count = 0;
    uint16_t short_count = 0;
    bool found = TIFFFieldReadCount(field) == TIFF_VARIABLE2
                     ? TIFFGetField(file, tag, &count, &values)
                     : TIFFGetField(file, tag, &short_count, &values);
    return (tag_values){values, found && values ? count + short_count : 0};
}

// From malloc(); NULL if there is none.
static char *read_text_tag(TIFF *file, uint32_t tag)
{
    tag_values text = read_tag(file, tag, TIFF_ASCII);
    return text.count ? strndup(text.values, text.count) : NULL;
}

static void read_keys(reader *self, TIFF *file)
{
    georeference *place = &self->facts.georeference;
    geo_keys *keys = &place->keys;
    tag_values directory = read_tag(file, TAG_KEY_DIRECTORY, TIFF_SHORT);
    tag_values doubles = read_tag(file, TAG_KEY_DOUBLES, TIFF_DOUBLE);
    tag_values text = read_tag(file, TAG_KEY_TEXT, TIFF_ASCII);
    if (directory.count < 4) {
        return;
    }
    size_t listed = 4 + 4 * (size_t)((const uint16_t *)directory.values)[3];
    if (listed > directory.count || directory.count > COUNT_OF(keys->directory) ||
        doubles.count > COUNT_OF(keys->doubles) || text.count >= sizeof keys->text) {
        reader_warn(self, "has damaged GeoTIFF keys, so its coordinate system is unknown");
        return;
    }
    memcpy(keys->directory, directory.values, directory.count * sizeof(uint16_t));
    keys->directory_count = directory.count;
    if ((keys->double_count = doubles.count)) {
        memcpy(keys->doubles, doubles.values, doubles.count * sizeof(double));
    }
    if (text.count) {
        memcpy(keys->text, text.values, text.count);
    }
    place->pixel_is_point = geo_keys_value(keys, RASTER_TYPE_KEY) == PIXEL_IS_POINT;
}

// `x` and `y` are those of pixel (0, 0), and `step_y` is negative when north is up.
static bool set_corner(reader *self, double x, double y, double step_x, double step_y)
{
    georeference *place = &self->facts.georeference;
    if (place->pixel_is_point) {
        x -= step_x / 2;
        y -= step_y / 2;
    }
    self->south_first = step_y > 0;
    place->west = x;
    place->north = self->south_first ? y + step_y * (double)self->facts.rows : y;
    place->cell_x = step_x;
    place->cell_y = fabs(step_y);
    self->facts.placed = true;
    return true;
}

static bool read_transform(reader *self, TIFF *file, terrain_error **error)
{
    tag_values scale = read_tag(file, TAG_PIXEL_SCALE, TIFF_DOUBLE);
    tag_values ties = read_tag(file, TAG_TIE_POINTS, TIFF_DOUBLE);
    tag_values matrix = read_tag(file, TAG_TRANSFORM, TIFF_DOUBLE);
    const double *step = scale.values, *tie = ties.values, *terms = matrix.values;
    if (scale.count >= 2 && ties.count >= 6) {
        // Like GDAL, take a negative y scale for the mistake that it nearly always is.
        double down = fabs(step[1]);
        return set_corner(self, tie[3] - tie[0] * step[0], tie[4] + tie[1] * down, step[0], -down);
    }
    if (matrix.count >= 16 && terms[1] == 0 && terms[4] == 0 && terms[0] > 0) {
        return set_corner(self, terms[3], terms[7], terms[0], terms[5]);
    }
    return (!matrix.count && !ties.count) || self->options->sized_by_caller ||
           fail(error, TERRAIN_BAD_INPUT,
                "is rotated, mirrored or placed by control points; make it north-up with gdalwarp");
}

// The text of <Item ... sample="BAND" role="ROLE">, up to the end of the document; or NULL.
static const char *find_item(const char *metadata, int band, const char *role)
{
    char ending[64];
    int length = snprintf(ending, sizeof ending, "sample=\"%d\" role=\"%s\">", band, role);
    const char *found = strstr(metadata, ending);
    return found ? found + length : NULL;
}

static double unit_of_name(const char *name)
{
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"m<", 1},
                 {"met", 1},
                 {"ft<", 0.3048},
                 {"foot<", 0.3048},
                 {"feet<", 0.3048},
                 {"US survey f", 1200.0 / 3937},
                 {"ftUS<", 1200.0 / 3937},
                 {"cm<", 0.01},
                 {"km<", 1000}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strncasecmp(name, units[i].name, strlen(units[i].name)) == 0) {
            return units[i].metres;
        }
    }
    return 0;
}

static void read_gdal_tags(reader *self, TIFF *file, int band)
{
    char *no_data = read_text_tag(file, TAG_GDAL_NO_DATA);
    if (no_data) {
        char *end;
        self->facts.georeference.no_data = strtod(no_data, &end);
        self->facts.georeference.has_no_data = end != no_data;
    }
    free(no_data);

    char *metadata = read_text_tag(file, TAG_GDAL_METADATA);
    if (metadata) {
        const char *scale = find_item(metadata, band, "scale");
        const char *offset = find_item(metadata, band, "offset");
        const char *unit = find_item(metadata, band, "unittype");
        self->scale = scale ? strtod(scale, NULL) : 1;
        self->offset = offset ? strtod(offset, NULL) : 0;
        if (unit && self->height_unit == 0) {
            self->height_unit = unit_of_name(unit);
        }
    }
    free(metadata);
}

static void warn_of_sidecar(const reader *self)
{
    char *sidecar = text_format("%s.aux.xml", self->path);
    if (sidecar && !self->options->confidential && access(sidecar, F_OK) == 0) {
        reader_warn(self, "has no place of its own, and the .aux.xml file beside it is not read; "
                          "gdal_translate merges the two");
    }
    free(sidecar);
}

bool tiff_read_geo_tags(reader *self, TIFF *file, int band, terrain_error **error)
{
    read_keys(self, file);
    if (!read_transform(self, file, error)) {
        return false;
    }
    if (!self->facts.placed) {
        warn_of_sidecar(self);
    } else if (!self->facts.georeference.keys.directory_count) {
        coordinate_system_guess(self);
    } else if (!coordinate_system_from_keys(self, error)) {
        return false;
    }
    read_gdal_tags(self, file, band);
    return true;
}

#endif
