// GDAL, loaded when it is first needed. It brings over a hundred libraries, which would slow the
// start of every program that never meets a GIS file. Only this folder includes this file.
#pragma once

#include "io/inputs.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <gdal.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>

// clang-format off
#define GDAL_FUNCTIONS(X) \
    X(CPLCalloc) X(CPLStrdup) X(CPLHTTPPushFetchCallback) X(CPLHTTPPopFetchCallback) \
    X(CPLDestroyXMLNode) X(CPLErrorReset) X(CPLGetErrorHandlerUserData) \
    X(CPLGetThreadLocalConfigOptions) X(CPLGetXMLValue) X(CPLParseXMLString) \
    X(CPLPopErrorHandler) X(CPLPushErrorHandlerEx) X(CPLSerializeXMLTree) \
    X(CPLSetThreadLocalConfigOption) X(CPLSetThreadLocalConfigOptions) X(CPLCreateXMLNode) \
    X(CPLZLibInflate) X(CSLDestroy) X(CSLTokenizeString2) X(GDALAllRegister) X(GDALClose) \
    X(GDALCreate) X(GDALDataTypeIsComplex) X(GDALDataTypeIsFloating) X(GDALDataTypeIsSigned) \
    X(GDALDatasetGetLayer) X(GDALDatasetGetLayerCount) X(GDALFlushCache) \
    X(GDALGCPsToGeoTransform) X(GDALGetBlockSize) X(GDALGetColorEntry) X(GDALGetColorEntryCount) \
    X(GDALGetDataTypeSizeBits) X(GDALGetDatasetDriver) X(GDALGetDriverByName) \
    X(GDALGetDriverCount) X(GDALGetDriverShortName) X(GDALGetGCPCount) X(GDALGetGCPSpatialRef) \
    X(GDALGetGCPs) X(GDALGetGeoTransform) X(GDALGetMaskBand) X(GDALGetMaskFlags) \
    X(GDALGetMetadataItem) X(GDALGetRasterBand) X(GDALGetRasterColorInterpretation) \
    X(GDALGetRasterColorTable) X(GDALGetRasterCount) X(GDALGetRasterDataType) \
    X(GDALGetRasterNoDataValue) X(GDALGetRasterOffset) X(GDALGetRasterScale) \
    X(GDALGetRasterUnitType) X(GDALGetRasterXSize) X(GDALGetRasterYSize) X(GDALGetSpatialRef) \
    X(GDALOpenEx) X(GDALRasterIOEx) X(GDALSetMetadataItem) X(GDALSetSpatialRef) \
    X(OCTDestroyCoordinateTransformation) X(OCTNewCoordinateTransformation) X(OCTTransformEx) \
    X(OGR_F_Destroy) X(OGR_F_GetFieldAsDouble) X(OGR_F_GetFieldAsString) X(OGR_F_GetFieldDefnRef) \
    X(OGR_F_GetFieldIndex) X(OGR_F_GetGeometryRef) X(OGR_F_IsFieldSetAndNotNull) \
    X(OGR_Fld_GetType) X(OGR_GT_Flatten) X(OGR_G_DestroyGeometry) X(OGR_G_GetGeometryCount) \
    X(OGR_G_GetGeometryRef) X(OGR_G_GetGeometryType) X(OGR_G_GetLinearGeometry) X(OGR_G_GetPoint) \
    X(OGR_G_GetPointCount) X(OGR_G_HasCurveGeometry) X(OGR_G_Is3D) X(OGR_G_IsEmpty) \
    X(OGR_L_FindFieldIndex) X(OGR_L_ResetReading) \
    X(OGR_L_GetGeomType) X(OGR_L_GetName) X(OGR_L_GetNextFeature) X(OGR_L_GetSpatialRef) \
    X(OSRClone) X(OSRCloneGeogCS) X(OSRDemoteTo2D) X(OSRExportToWktEx) X(OSRFindMatches) \
    X(OSRFreeSRSArray) X(OSRGetAngularUnits) X(OSRGetAuthorityCode) X(OSRGetAuthorityName) \
    X(OSRGetAxis) \
    X(OSRGetAxesCount) X(OSRGetName) X(OSRGetLinearUnits) X(OSRGetSemiMajor) X(OSRGetSemiMinor) \
    X(OSRGetTargetLinearUnits) X(OSRImportFromESRI) X(OSRImportFromProj4) X(OSRImportFromWkt) \
    X(OSRIsGeocentric) X(OSRIsGeographic) X(OSRIsProjected) X(OSRIsSameEx) X(OSRIsVertical) \
    X(OSRNewSpatialReference) X(OSRRelease) X(OSRSetAxisMappingStrategy) X(OSRSetFromUserInput) \
    X(OSRSetPROJEnableNetwork) X(OSRStripVertical) X(VSIAllocFilesystemPluginCallbacksStruct) \
    X(VSICloseDir) X(VSIFCloseL) X(VSIFEofL) X(VSIFOpenL) X(VSIFReadL) X(VSIFSeekL) X(VSIFTellL) \
    X(VSIFileFromMemBuffer) X(VSIFree) X(VSIFreeFilesystemPluginCallbacksStruct) \
    X(VSIGetMemFileBuffer) X(VSIGetNextDirEntry) X(VSIInstallPluginHandler) X(VSIOpenDir) \
    X(VSIStatExL) X(VSIUnlink)
// clang-format on

// Filled in by the first gdal_enter() that succeeds.
extern struct gdal_functions {
#define GDAL_POINTER(name) __typeof__(name) *name;
    GDAL_FUNCTIONS(GDAL_POINTER)
#undef GDAL_POINTER
} gdal;

// One thread's use of GDAL. A host program may use GDAL too, so options and the handler of errors
// are set for this thread alone, and put back afterwards.
typedef struct gdal_visit {
    // From gate_enter(): the only files that GDAL can open.
    input_set *files;
    bool confidential;
    // GDAL's first complaint since the visit began, or empty.
    char failure[256];
    // It has passed over a tag of a GeoTIFF that lies beyond the file's end.
    bool lost_tag;
    // Streams on a zip archive that GDAL has opened since zip_open_member() began.
    VSILFILE *archives[4];
    // PROJ has found no database, or that of another version.
    bool lacks_database;
    // Its own memory, or ours as memory_shortages() counted when the visit began.
    bool ran_out;
    unsigned shortages;
    // For sql_guard.c.
    uint64_t sql_steps;
    bool sql_ran_long;
    char **host_options;
    struct gdal_visit *outer;
} gdal_visit;

// Every call to GDAL lies between these two. The error goes on from a file's name.
bool gdal_enter(gdal_visit *visit, terrain_error **error);
void gdal_leave(gdal_visit *visit);

// What `lacks_database` means for the user.
#define GDAL_LACKS_DATABASE                                                                        \
    "PROJ finds no proj.db of its own version; unset PROJ_DATA and PROJ_LIB, or set them to the "  \
    "folder share/proj of the GDAL in use"

// This thread's innermost visit, or NULL.
gdal_visit *gdal_present_visit(void);

// Makes the drivers that may be used available. Unless `only_those`, it does so for all others too,
// since a host that finds some registered may take it that all are.
void gdal_register_drivers(bool only_those);
// Their names, ending with NULL. `kind` is GDAL_OF_RASTER or GDAL_OF_VECTOR.
const char *const *gdal_allowed_drivers(unsigned kind);

// Of GDAL or a library that it links; NULL if this build of it has none.
void *gdal_symbol(const char *name);

// Starts every name in the file system of gate.h.
#define GATE_PREFIX "/vsiterrain/"

// A name in GDAL's memory that no other thread has.
typedef struct {
    char text[64];
} gdal_scratch_name;

gdal_scratch_name gdal_name_scratch(void);
