#include "io/coordinate_system.h"

#include "base/file.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_PRJ_BYTES = 1 << 16 };

void coordinate_system_guess(reader *self)
{
    georeference *place = &self->facts.georeference;
    double south = place->north - place->cell_y * (double)self->facts.rows;
    // A model in metres with cells this small, from a laboratory say, starts at the origin.
    bool at_origin = fabs(place->west) <= place->cell_x && fabs(south) <= place->cell_y;
    if (self->options->cell_unit == CELLS_AS_TAGGED && place->cell_x < 0.1 && !at_origin &&
        fabs(place->west) <= 360 && place->north <= 90.1 && south >= -90.1) {
        georeference_use_degrees(place, self->facts.columns, self->facts.rows, WGS84_RADII);
        reader_warn(self, "states no coordinate system, and its cells look like degrees and are "
                          "read so; set \"cell_unit\" to confirm or change that");
    }
}

#if TERRAIN_GEOTIFF

#include "base/maths.h"
#include "io/geo_library.h"
#include "io/tiff_tags.h"

enum { WEB_MERCATOR = 3857 };

static void ignore_message(GTIF *keys, int level, const char *format, ...)
{
    (void)keys;
    (void)level;
    (void)format;
}

static double vertical_unit(geo_keys *keys, const geo_library *geo)
{
    double metres = 0;
    int unit = geo_keys_value(keys, VerticalUnitsGeoKey),
        code = geo_keys_value(keys, VerticalCSTypeGeoKey);
    if (unit) {
        geo->GTIFGetUOMLengthInfoEx(geo->context, unit, NULL, &metres);
    } else if (code && code != KvUserDefined) {
        char name[16];
        snprintf(name, sizeof name, "EPSG:%d", code);
        PJ *system = geo->proj_create(geo->context, name);
        PJ *axes = system ? geo->proj_crs_get_coordinate_system(geo->context, system) : NULL;
        if (axes && geo->proj_get_type(system) == PJ_TYPE_VERTICAL_CRS) {
            geo->proj_cs_get_axis_info(geo->context, axes, 0, NULL, NULL, NULL, &metres, NULL, NULL,
                                       NULL);
        }
        geo->proj_destroy(axes);
        geo->proj_destroy(system);
    }
    return metres;
}

// Heights become metres, so keys that are written back must not say feet.
static void forget_vertical_system(geo_keys *keys)
{
    uint16_t *unit = geo_keys_find(keys, VerticalUnitsGeoKey);
    uint16_t *system = geo_keys_find(keys, VerticalCSTypeGeoKey);
    if (unit) {
        unit[3] = Linear_Meter;
    }
    if (system) {
        system[3] = KvUndefined;
    }
}

static void locate_center(reader *self, const geo_library *geo, const char *definition)
{
    georeference *place = &self->facts.georeference;
    PJ *projection = geo->proj_create(geo->context, definition);
    if (!projection) {
        return;
    }
    double x = place->west + place->cell_x * (double)self->facts.columns / 2;
    double y = place->north - place->cell_y * (double)self->facts.rows / 2;
    PJ_LP center = geo->proj_trans(projection, PJ_INV, (PJ_COORD){{x, y}}).lp;
    if (geo->proj_angular_output(projection, PJ_INV) && isfinite(center.lam + center.phi)) {
        place->has_center = true;
        place->longitude = center.lam * 180 / PI;
        place->latitude = center.phi * 180 / PI;
    }
    geo->proj_destroy(projection);
}

static void apply_definition(reader *self, const geo_library *geo, GTIFDefn *system)
{
    georeference *place = &self->facts.georeference;
    char *definition = geo->GTIFGetProj4Defn(system);
    bool geographic = system->Model == ModelTypeGeographic;
    int code = (uint16_t)(geographic ? system->GCS : system->PCS);
    if (code && code != KvUserDefined) {
        snprintf(place->system, sizeof place->system, "EPSG:%d", code);
    } else if (definition) {
        snprintf(place->system, sizeof place->system, "%s", definition);
    }
    if (geographic && system->SemiMajor > 0 && system->SemiMinor > 0) {
        georeference_use_degrees(place, self->facts.columns, self->facts.rows, system->SemiMajor,
                                 system->SemiMinor);
    } else if (geographic) {
        georeference_use_degrees(place, self->facts.columns, self->facts.rows, WGS84_RADII);
    } else {
        if (system->UOMLengthInMeters > 0) {
            place->metres_x = place->metres_y = system->UOMLengthInMeters;
        }
        if (definition && *definition) {
            locate_center(self, geo, definition);
        }
    }
    if (code == WEB_MERCATOR && !self->options->sized_by_caller) {
        reader_warn(self, "is in Web Mercator, which stretches distances away from the equator; "
                          "reproject it with gdalwarp for true slopes");
    }
    geo->GTIFFreeMemory(definition);
}

// libgeotiff prints these in full into a fixed buffer, which a huge one overflows.
static bool is_plausible(const GTIFDefn *system)
{
    double total =
        fabs(system->SemiMajor) + fabs(system->SemiMinor) + fabs(system->UOMLengthInMeters);
    for (int i = 0; i < MAX_GTIF_PROJPARMS; i++) {
        total += fabs(system->ProjParm[i]);
    }
    return total < 1e12;
}

// False if the keys are damaged. Keys that define no system are not.
static bool apply_system(reader *self, const geo_library *geo, GTIF *parsed)
{
    GTIFDefn system = {0};
    geo->GTIFAttachPROJContext(parsed, geo->context);
    bool is_defined = geo->GTIFGetDefn(parsed, &system);
    if (!is_plausible(&system)) {
        return false;
    }
    if (is_defined) {
        apply_definition(self, geo, &system);
    }
    return true;
}

static ST_TIFF *tags_of(geo_keys *keys, const geo_library *geo)
{
    ST_TIFF *tags = geo->ST_Create();
    geo->ST_SetKey(tags, TAG_KEY_DIRECTORY, (int)keys->directory_count, STT_SHORT, keys->directory);
    if (keys->double_count) {
        geo->ST_SetKey(tags, TAG_KEY_DOUBLES, (int)keys->double_count, STT_DOUBLE, keys->doubles);
    }
    if (*keys->text) {
        geo->ST_SetKey(tags, TAG_KEY_TEXT, 0, STT_ASCII, keys->text);
    }
    return tags;
}

static void apply_keys(reader *self, const geo_library *geo)
{
    geo_keys *keys = &self->facts.georeference.keys;
    TIFFMethod methods;
    geo->GTIFSetSimpleTagsMethods(&methods);
    ST_TIFF *tags = tags_of(keys, geo);
    GTIF *parsed = geo->GTIFNewWithMethodsEx(tags, &methods, ignore_message, NULL);
    if (parsed && apply_system(self, geo, parsed)) {
        self->height_unit = vertical_unit(keys, geo);
        if (self->height_unit != 0 && self->height_unit != 1) {
            forget_vertical_system(keys);
        }
    } else {
        keys->directory_count = 0;
        reader_warn(self, "has damaged GeoTIFF keys, so its coordinate system is unknown");
    }
    geo->GTIFFree(parsed);
    geo->ST_Destroy(tags);
}

bool coordinate_system_from_keys(reader *self, terrain_error **error)
{
    geo_library geo;
    if (!geo_library_open(&geo, error)) {
        return false;
    }
    apply_keys(self, &geo);
    geo_library_close(&geo);
    return true;
}

// The EPSG code of a system in well-known text, or 0.
static long identify(const char *text, const geo_library *geo)
{
    PJ *system = geo->proj_create_from_wkt(geo->context, text, NULL, NULL, NULL);
    int *confidence = NULL;
    PJ_OBJ_LIST *matches =
        system ? geo->proj_identify(geo->context, system, "EPSG", NULL, &confidence) : NULL;
    // PROJ gives 70 to a system that is the same but for its name.
    bool matched = matches && geo->proj_list_get_count(matches) > 0 && confidence[0] >= 70;
    PJ *best = matched ? geo->proj_list_get(geo->context, matches, 0) : NULL;
    const char *id = best ? geo->proj_get_id_code(best, 0) : NULL;
    long code = id ? strtol(id, NULL, 10) : 0;
    geo->proj_destroy(best);
    geo->proj_int_list_destroy(confidence);
    geo->proj_list_destroy(matches);
    geo->proj_destroy(system);
    return code < KvUserDefined ? code : 0;
}

static void use_epsg_code(reader *self, long code, bool projected)
{
    geo_keys *keys = &self->facts.georeference.keys;
    *keys = geo_keys_wgs84(false);
    geo_keys_find(keys, GTModelTypeGeoKey)[3] =
        projected ? ModelTypeProjected : ModelTypeGeographic;
    uint16_t *system = geo_keys_find(keys, GeographicTypeGeoKey);
    system[0] = projected ? ProjectedCSTypeGeoKey : GeographicTypeGeoKey;
    system[3] = (uint16_t)code;
}

// The caller has found the units already, so this may fail quietly.
static void use_well_known_text(reader *self, const char *text, bool projected)
{
    geo_library geo;
    if (!geo_library_open(&geo, NULL)) {
        return;
    }
    long code = identify(text, &geo);
    if (code) {
        use_epsg_code(self, code, projected);
        apply_keys(self, &geo);
    }
    geo_library_close(&geo);
}

#else

static void use_well_known_text(reader *self, const char *text, bool projected)
{
    (void)self;
    (void)text;
    (void)projected;
}

#endif

static char *read_beside(reader *self, const char *extension)
{
    const char *path = self->path;
    const char *dot = strrchr(basename(path), '.');
    int stem = (int)(dot ? (size_t)(dot - path) : strlen(path));
    char *beside = text_format("%.*s%s", stem, path, extension), *text = NULL;
    struct stat status;
    size_t length;
    if (beside && stat(beside, &status) == 0 && S_ISREG(status.st_mode)) {
        text = file_read(beside, MOST_PRJ_BYTES, &length, NULL);
        if (!text) {
            reader_warn(self, "has a .prj file that cannot be read, which is ignored");
        }
    }
    free(beside);
    return text;
}

// The first unit after a projection's name is that of its coordinates.
static double projected_unit(const char *text)
{
    const char *projection = strstr(text, "PROJECTION[");
    const char *unit = projection ? strstr(projection, "UNIT[") : NULL;
    const char *comma = unit ? strchr(unit, ',') : NULL;
    double metres = comma ? strtod(comma + 1, NULL) : 1;
    return metres > 0 ? metres : 1;
}

bool coordinate_system_from_prj(reader *self)
{
    if (self->options->confidential) {
        return false;
    }
    char *text = read_beside(self, ".prj");
    if (!text && !(text = read_beside(self, ".PRJ"))) {
        return false;
    }
    georeference *place = &self->facts.georeference;
    const char *projected = strstr(text, "PROJCS["), *geographic = strstr(text, "GEOGCS[");
    if (projected) {
        place->metres_x = place->metres_y = projected_unit(projected);
        use_well_known_text(self, projected, true);
    } else if (geographic) {
        georeference_use_degrees(place, self->facts.columns, self->facts.rows, WGS84_RADII);
        use_well_known_text(self, geographic, false);
    } else {
        reader_warn(self, "has a .prj file that is not WKT 1, which is ignored");
    }
    bool understood = projected || geographic;
    free(text);
    return understood;
}
