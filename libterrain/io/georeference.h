// Where a raster lies in its own coordinate system, and how it stored its samples: all that a
// writer needs to give them back unchanged. It holds no pointers, so it can be copied.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    SAMPLE_FLOAT32,
    SAMPLE_FLOAT64,
    SAMPLE_INT8,
    SAMPLE_UINT8,
    SAMPLE_INT16,
    SAMPLE_UINT16,
    SAMPLE_INT32,
    SAMPLE_UINT32,
} sample_type;

// The contents of GeoTIFF's tags 34735 (with its header of four), 34736 and 34737. With no
// `directory_count` the coordinate system is unknown.
typedef struct {
    uint16_t directory[512];
    double doubles[128];
    char text[4096];
    size_t directory_count, double_count;
} geo_keys;

typedef struct georeference {
    // The outer corner of the north-west cell, and the size of a cell, which is positive. They
    // are in the system's own unit: metres, feet or degrees.
    double west, north;
    double cell_x, cell_y;
    // `keys` says PixelIsPoint, so a GeoTIFF's tie point lies half a cell within that corner.
    bool pixel_is_point;
    bool in_degrees;
    geo_keys keys;
    // "EPSG:32717" or a PROJ definition; empty if unknown.
    char system[256];
    // Of the system's unit, along each axis. Degrees are measured at the raster's centre.
    double metres_x, metres_y;

    // Of the raster's centre, in degrees.
    bool has_center;
    double longitude, latitude;

    // Heights in metres were stored as they are in this type. Those that a reader had to scale,
    // from feet for instance, count as SAMPLE_FLOAT32.
    sample_type type;
    bool has_no_data;
    double no_data;
} georeference;

// The entry of a key whose value is one short, or NULL; and that value, or 0.
uint16_t *geo_keys_find(const geo_keys *keys, int id);
int geo_keys_value(const geo_keys *keys, int id);

// Longitude and latitude on WGS 84, which is EPSG:4326.
geo_keys geo_keys_wgs84(bool pixel_is_point);

// Sets `in_degrees`, the centre, `metres_x` and `metres_y` for a grid of this many cells on an
// ellipsoid with these radii in metres.
void georeference_use_degrees(georeference *self, int64_t columns, int64_t rows,
                              double equatorial_radius, double polar_radius);

#define WGS84_RADII 6378137.0, 6356752.314245179

// Their coordinates can be compared. A system that is unknown matches any of its kind.
bool georeference_matches(const georeference *a, const georeference *b);
