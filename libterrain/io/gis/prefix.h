// Names for files that GDAL opens through our own code.
#pragma once

#include "io/gis/gdal.h"

// The callbacks get a name without `prefix`, which must last. `open` returns a stream of GDAL's.
void gdal_install_prefix(const char *prefix, VSIFilesystemPluginStatCallback stat,
                         VSIFilesystemPluginOpenCallback open,
                         VSIFilesystemPluginCloseCallback close);

// In zip.c, within a visit. NULL if the member cannot be read.
VSILFILE *zip_open_member(const char *archive, const char *member);
