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

#include <geo_normalize.h>
#include <geo_simpletags.h>
#include <geo_tiffp.h>
#include <geovalues.h>
#include <proj.h>

enum { KEY_DIRECTORY_TAG = 34735, KEY_DOUBLES_TAG, KEY_TEXT_TAG, WEB_MERCATOR = 3857 };

static PJ_CONTEXT *quiet_offline_context(void)
{
    PJ_CONTEXT *context = proj_context_create();
    if (context) {
        proj_log_level(context, PJ_LOG_NONE);
        proj_context_set_enable_network(context, false);
    }
    return context;
}

static void ignore_message(GTIF *keys, int level, const char *format, ...)
{
    (void)keys;
    (void)level;
    (void)format;
}

// The entry of a key whose value is one short, or NULL.
static uint16_t *find_key(geo_keys *keys, int id)
{
    for (size_t i = 4; i + 4 <= keys->directory_count; i += 4) {
        if (keys->directory[i] == id && keys->directory[i + 1] == 0) {
            return &keys->directory[i];
        }
    }
    return NULL;
}

static int key_value(geo_keys *keys, int id)
{
    const uint16_t *entry = find_key(keys, id);
    return entry ? entry[3] : 0;
}

static double vertical_unit(geo_keys *keys, PJ_CONTEXT *context)
{
    double metres = 0;
    int unit = key_value(keys, VerticalUnitsGeoKey), code = key_value(keys, VerticalCSTypeGeoKey);
    if (unit) {
        GTIFGetUOMLengthInfoEx(context, unit, NULL, &metres);
    } else if (code && code != KvUserDefined) {
        char name[16];
        snprintf(name, sizeof name, "EPSG:%d", code);
        PJ *system = proj_create(context, name);
        PJ *axes = system ? proj_crs_get_coordinate_system(context, system) : NULL;
        if (axes && proj_get_type(system) == PJ_TYPE_VERTICAL_CRS) {
            proj_cs_get_axis_info(context, axes, 0, NULL, NULL, NULL, &metres, NULL, NULL, NULL);
        }
        proj_destroy(axes);
        proj_destroy(system);
    }
    return metres;
}

// Heights become metres, so keys that are written back must not say feet.
static void forget_vertical_system(geo_keys *keys)
{
    uint16_t *unit = find_key(keys, VerticalUnitsGeoKey);
    uint16_t *system = find_key(keys, VerticalCSTypeGeoKey);
    if (unit) {
        unit[3] = Linear_Meter;
    }
    if (system) {
        system[3] = KvUndefined;
    }
}

static void locate_center(reader *self, PJ_CONTEXT *context, const char *definition)
{
    georeference *place = &self->facts.georeference;
    PJ *projection = proj_create(context, definition);
    if (!projection) {
        return;
    }
    double x = place->west + place->cell_x * (double)self->facts.columns / 2;
    double y = place->north - place->cell_y * (double)self->facts.rows / 2;
    PJ_LP center = proj_trans(projection, PJ_INV, proj_coord(x, y, 0, 0)).lp;
    if (proj_angular_output(projection, PJ_INV) && isfinite(center.lam + center.phi)) {
        place->has_center = true;
        place->longitude = proj_todeg(center.lam);
        place->latitude = proj_todeg(center.phi);
    }
    proj_destroy(projection);
}

static void apply_definition(reader *self, PJ_CONTEXT *context, GTIFDefn *system)
{
    georeference *place = &self->facts.georeference;
    char *definition = GTIFGetProj4Defn(system);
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
            locate_center(self, context, definition);
        }
    }
    if (code == WEB_MERCATOR && !self->options->sized_by_caller) {
        reader_warn(self, "is in Web Mercator, which stretches distances away from the equator; "
                          "reproject it with gdalwarp for true slopes");
    }
    GTIFFreeMemory(definition);
}

static ST_TIFF *tags_of(geo_keys *keys)
{
    ST_TIFF *tags = ST_Create();
    ST_SetKey(tags, KEY_DIRECTORY_TAG, (int)keys->directory_count, STT_SHORT, keys->directory);
    if (keys->double_count) {
        ST_SetKey(tags, KEY_DOUBLES_TAG, (int)keys->double_count, STT_DOUBLE, keys->doubles);
    }
    if (*keys->text) {
        ST_SetKey(tags, KEY_TEXT_TAG, 0, STT_ASCII, keys->text);
    }
    return tags;
}

void coordinate_system_from_keys(reader *self)
{
    geo_keys *keys = &self->facts.georeference.keys;
    TIFFMethod methods;
    GTIFSetSimpleTagsMethods(&methods);
    ST_TIFF *tags = tags_of(keys);
    GTIF *parsed = GTIFNewWithMethodsEx(tags, &methods, ignore_message, NULL);
    PJ_CONTEXT *context = quiet_offline_context();
    GTIFDefn system;
    if (parsed && context) {
        GTIFAttachPROJContext(parsed, context);
        if (GTIFGetDefn(parsed, &system)) {
            apply_definition(self, context, &system);
        }
        self->height_unit = vertical_unit(keys, context);
        if (self->height_unit != 0 && self->height_unit != 1) {
            forget_vertical_system(keys);
        }
    } else {
        keys->directory_count = 0;
        reader_warn(self, "has damaged GeoTIFF keys, so its coordinate system is unknown");
    }
    GTIFFree(parsed);
    ST_Destroy(tags);
    proj_context_destroy(context);
}

// The EPSG code of a system in well-known text, or 0.
static long identify(const char *text)
{
    PJ_CONTEXT *context = quiet_offline_context();
    PJ *system = context ? proj_create_from_wkt(context, text, NULL, NULL, NULL) : NULL;
    int *confidence = NULL;
    PJ_OBJ_LIST *matches =
        system ? proj_identify(context, system, "EPSG", NULL, &confidence) : NULL;
    // PROJ gives 70 to a system that is the same but for its name.
    bool matched = matches && proj_list_get_count(matches) > 0 && confidence[0] >= 70;
    PJ *best = matched ? proj_list_get(context, matches, 0) : NULL;
    const char *id = best ? proj_get_id_code(best, 0) : NULL;
    long code = id ? strtol(id, NULL, 10) : 0;
    proj_destroy(best);
    proj_int_list_destroy(confidence);
    proj_list_destroy(matches);
    proj_destroy(system);
    proj_context_destroy(context);
    return code < KvUserDefined ? code : 0;
}

static void use_well_known_text(reader *self, const char *text, bool projected)
{
    long code = identify(text);
    if (!code) {
        return;
    }
    geo_keys *keys = &self->facts.georeference.keys;
    *keys = geo_keys_wgs84(false);
    find_key(keys, GTModelTypeGeoKey)[3] = projected ? ModelTypeProjected : ModelTypeGeographic;
    uint16_t *system = find_key(keys, GeographicTypeGeoKey);
    system[0] = projected ? ProjectedCSTypeGeoKey : GeographicTypeGeoKey;
    system[3] = (uint16_t)code;
    coordinate_system_from_keys(self);
}

#else

static void use_well_known_text(reader *self, const char *text, bool projected)
{
    (void)self;
    (void)text;
    (void)projected;
}

#endif

static char *read_beside(const char *path, const char *extension)
{
    const char *dot = strrchr(basename(path), '.');
    int stem = (int)(dot ? (size_t)(dot - path) : strlen(path));
    char *beside = text_format("%.*s%s", stem, path, extension), *text = NULL;
    struct stat status;
    size_t length;
    if (beside && stat(beside, &status) == 0 && S_ISREG(status.st_mode)) {
        text = file_read(beside, MOST_PRJ_BYTES, &length, NULL);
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
    char *text = read_beside(self->path, ".prj");
    if (!text && !(text = read_beside(self->path, ".PRJ"))) {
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
