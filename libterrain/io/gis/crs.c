#include "io/gis/crs.h"

#include "base/maths.h"
#include "io/gis/crs_reference.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { POINTS_AT_ONCE = 512 };

struct crs_transform {
    // NULL if the two systems are one.
    OGRCoordinateTransformationH handle;
};

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

// The authorities' own addresses are looked up in PROJ's database.
static bool is_code(const char *system)
{
    return starts_with(system, "EPSG:") || starts_with(system, "urn:ogc:def:crs") ||
           starts_with(system, "http://www.opengis.net/def/crs/");
}

// PROJ would open the grid or the list of definitions at a path that a system names.
static bool names_a_path(const char *system)
{
    static const char *const openers[] = {"grids=", "init=", "file=", "model=", "FILE[\""};
    for (size_t i = 0; i < sizeof openers / sizeof *openers; i++) {
        for (const char *at = system; (at = strstr(at, openers[i])); at++) {
            if (memchr(at, '/', strcspn(at, "+]")) || memchr(at, '\\', strcspn(at, "+]"))) {
                return true;
            }
        }
    }
    return false;
}

// PROJ 9.1 crashes on a system of longitude and latitude that bears the code of a geocentric one,
// also if it is only the base of a projection.
static bool has_code_of_another_kind(OGRSpatialReferenceH reference)
{
    bool has_degrees = gdal.OSRIsGeographic(reference) || gdal.OSRIsProjected(reference);
    const char *authority = has_degrees ? gdal.OSRGetAuthorityName(reference, "GEOGCS") : NULL;
    const char *code = authority ? gdal.OSRGetAuthorityCode(reference, "GEOGCS") : NULL;
    char urn[128];
    if (!code ||
        snprintf(urn, sizeof urn, "urn:ogc:def:crs:%s::%s", authority, code) >= (int)sizeof urn) {
        return false;
    }
    OGRSpatialReferenceH listed = gdal.OSRNewSpatialReference(NULL);
    bool differs =
        gdal.OSRSetFromUserInput(listed, urn) == OGRERR_NONE && gdal.OSRIsGeocentric(listed);
    gdal.OSRRelease(listed);
    return differs;
}

OGRSpatialReferenceH crs_reference_parse(const char *system)
{
    if (names_a_path(system)) {
        return NULL;
    }
    OGRSpatialReferenceH reference = gdal.OSRNewSpatialReference(NULL);
    bool is_wkt = !is_code(system) && *system != '+';
    OGRErr outcome = is_code(system)  ? gdal.OSRSetFromUserInput(reference, system)
                     : *system == '+' ? gdal.OSRImportFromProj4(reference, system)
                                      : gdal.OSRImportFromWkt(reference, (char **)&system);
    if (outcome != OGRERR_NONE || (is_wkt && has_code_of_another_kind(reference))) {
        gdal.OSRRelease(reference);
        return NULL;
    }
    gdal.OSRSetAxisMappingStrategy(reference, OAMS_TRADITIONAL_GIS_ORDER);
    return reference;
}

char *crs_reference_wkt(OGRSpatialReferenceH reference, const char *format)
{
    char option[32], *text = NULL;
    snprintf(option, sizeof option, "FORMAT=%s", format);
    const char *const options[] = {option, "MULTILINE=NO", NULL};
    bool written = gdal.OSRExportToWktEx(reference, &text, options) == OGRERR_NONE;
    char *copy = written ? strdup(text) : NULL;
    if (written && !copy) {
        fail_no_memory(NULL);
    }
    gdal.VSIFree(text);
    return copy;
}

static bool enter(gdal_visit *visit, terrain_error **error)
{
    terrain_error *cause = NULL;
    bool entered =
        gdal_enter(visit, &cause) ||
        fail(error, TERRAIN_BAD_INPUT, "a coordinate system %s", terrain_error_message(cause));
    terrain_error_free(cause);
    return entered;
}

char *crs_to_wkt(const char *system, crs_dialect dialect, terrain_error **error)
{
    gdal_visit visit;
    if (!enter(&visit, error)) {
        return NULL;
    }
    const char *format = dialect == CRS_ESRI ? "WKT1_ESRI" : "WKT2_2019";
    OGRSpatialReferenceH reference = crs_reference_parse(system);
    char *text = reference ? crs_reference_wkt(reference, format) : NULL;
    if (!text && memory_shortages() != visit.shortages) {
        fail_no_memory(error);
    } else if (!text) {
        fail(error, TERRAIN_BAD_INPUT, "the coordinate system cannot be written as %s", format);
    }
    gdal.OSRRelease(reference);
    gdal_leave(&visit);
    return text;
}

bool crs_same(const char *a, const char *b)
{
    gdal_visit visit;
    if (strcmp(a, b) == 0 || !gdal_enter(&visit, NULL)) {
        return strcmp(a, b) == 0;
    }
    const char *const options[] = {"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", NULL};
    OGRSpatialReferenceH first = crs_reference_parse(a), second = crs_reference_parse(b);
    bool same = first && second && gdal.OSRIsSameEx(first, second, options);
    gdal.OSRRelease(first);
    gdal.OSRRelease(second);
    gdal_leave(&visit);
    return same;
}

bool crs_reference_globe(OGRSpatialReferenceH reference, crs_globe *globe)
{
    if (!gdal.OSRIsProjected(reference) && !gdal.OSRIsGeographic(reference)) {
        return false;
    }
    double degrees = gdal.OSRGetAngularUnits(reference, NULL) * 180 / PI;
    *globe =
        (crs_globe){{gdal.OSRGetSemiMajor(reference, NULL), gdal.OSRGetSemiMinor(reference, NULL)},
                    fabs(degrees - 1) < 1e-9 ? 1 : degrees};
    return globe->radii[0] > 0 && globe->radii[1] > 0 && globe->degrees > 0 &&
           globe->radii[0] + globe->radii[1] + globe->degrees < 1e12;
}

bool crs_globe_of(const char *system, crs_globe *globe)
{
    gdal_visit visit;
    if (!*system || !gdal_enter(&visit, NULL)) {
        return false;
    }
    OGRSpatialReferenceH reference = crs_reference_parse(system);
    bool found = reference && crs_reference_globe(reference, globe);
    gdal.OSRRelease(reference);
    gdal_leave(&visit);
    return found;
}

double crs_height_unit(const char *system)
{
    gdal_visit visit;
    if (!gdal_enter(&visit, NULL)) {
        return 1;
    }
    OGRSpatialReferenceH reference = crs_reference_parse(system);
    double unit = reference ? crs_reference_height_unit(reference) : 0;
    gdal.OSRRelease(reference);
    gdal_leave(&visit);
    return unit != 0 ? unit : 1;
}

static OGRSpatialReferenceH unprojected(OGRSpatialReferenceH projected)
{
    OGRSpatialReferenceH globe = projected ? gdal.OSRCloneGeogCS(projected) : NULL;
    if (globe) {
        gdal.OSRSetAxisMappingStrategy(globe, OAMS_TRADITIONAL_GIS_ORDER);
    }
    return globe;
}

static OGRCoordinateTransformationH find_way(const char *from, const char *to,
                                             terrain_error **error)
{
    OGRSpatialReferenceH source = from ? crs_reference_parse(from) : NULL;
    OGRSpatialReferenceH target = to ? crs_reference_parse(to) : unprojected(source);
    source = from ? source : unprojected(target);
    OGRCoordinateTransformationH handle =
        source && target ? gdal.OCTNewCoordinateTransformation(source, target) : NULL;
    if (!handle) {
        fail(error, TERRAIN_BAD_INPUT,
             gdal_present_visit()->lacks_database ? GDAL_LACKS_DATABASE
             : source && target
                 ? "PROJ knows no way between the two coordinate systems; one may be "
                   "local, or of another planet"
                 : "a coordinate system is named that PROJ does not know");
    }
    gdal.OSRRelease(source);
    gdal.OSRRelease(target);
    return handle;
}

crs_transform *crs_transform_create(const char *from, const char *to, terrain_error **error)
{
    crs_transform *self = calloc(1, sizeof *self);
    if (!self) {
        fail_no_memory(error);
        return NULL;
    }
    if (from && to && strcmp(from, to) == 0) {
        return self;
    }
    gdal_visit visit;
    if (enter(&visit, error)) {
        self->handle = find_way(from, to, error);
        gdal_leave(&visit);
    }
    if (!self->handle) {
        free(self);
        return NULL;
    }
    return self;
}

void crs_transform_free(crs_transform *self)
{
    gdal_visit visit;
    if (self && self->handle && gdal_enter(&visit, NULL)) {
        gdal.OCTDestroyCoordinateTransformation(self->handle);
        gdal_leave(&visit);
    }
    free(self);
}

static void move_some(OGRCoordinateTransformationH handle, double *points, size_t count)
{
    double x[POINTS_AT_ONCE], y[POINTS_AT_ONCE];
    int moved[POINTS_AT_ONCE] = {0};
    for (size_t i = 0; i < count; i++) {
        // PROJ passes over infinities, but not NaN.
        bool is_known = isfinite(points[2 * i] + points[2 * i + 1]);
        x[i] = is_known ? points[2 * i] : HUGE_VAL;
        y[i] = is_known ? points[2 * i + 1] : HUGE_VAL;
    }
    gdal.OCTTransformEx(handle, (int)count, x, y, NULL, moved);
    for (size_t i = 0; i < count; i++) {
        bool has_place = moved[i] && isfinite(x[i] + y[i]);
        points[2 * i] = has_place ? x[i] : NAN;
        points[2 * i + 1] = has_place ? y[i] : NAN;
    }
}

void crs_transform_points(crs_transform *self, double *points, size_t count)
{
    gdal_visit visit;
    if (!self->handle || !gdal_enter(&visit, NULL)) {
        return;
    }
    for (size_t done = 0; done < count; done += POINTS_AT_ONCE) {
        size_t left = count - done;
        move_some(self->handle, points + 2 * done, left < POINTS_AT_ONCE ? left : POINTS_AT_ONCE);
    }
    gdal_leave(&visit);
}
