// Where a raster lies in its own coordinate system, and how it stored its samples: all that a
// writer needs to give them back unchanged. It holds no pointers, so it can be copied.
#pragma once

#include "base/hash.h"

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
    // Only for the raster that a world is taken from.
    geo_keys keys;
    // As io/gis/crs.h names systems, without the vertical part; empty if unknown.
    char system[8192];
    // It comes from a text, such as a .prj file, that gives no code even where there is one.
    bool may_have_code;
    // The EPSG code of the heights' system, if that is in metres upwards; else 0.
    int vertical_system;
    // Of the ellipsoid, in metres, for a grid in degrees.
    double radii[2];
    // Metres on the ground to the system's unit, along each axis, at the raster's centre.
    double metres_x, metres_y;
    // The user or a local system gave the unit, and it holds everywhere.
    bool has_stated_unit;

    // Of the raster's centre, in degrees.
    bool has_center;
    double longitude, latitude;

    // Heights in metres were stored as they are in this type. Those that a reader had to scale,
    // from feet for instance, count as SAMPLE_FLOAT32, as do those whose type has no value for
    // voids.
    sample_type type;
    bool has_no_data;
    double no_data;
} georeference;

// For a system with an EPSG code.
geo_keys geo_keys_of_code(int code, const georeference *place);
// For an unknown system in feet.
geo_keys geo_keys_of_feet(const georeference *place);

// Marks a grid as in degrees on WGS 84.
void georeference_use_degrees(georeference *self);

typedef struct {
    char text[96];
} system_name;

// Longitude and latitude on the body that a system belongs to. On the Earth that is WGS 84.
system_name degrees_on_body_of(const char *system);

// Metres in a degree of longitude, and of latitude.
void georeference_degree_lengths(const georeference *self, double latitude, double metres[2]);

// Adds its grid and its system to a key.
hash georeference_key(hash so_far, const georeference *self);
