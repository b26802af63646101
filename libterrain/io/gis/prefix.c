#include "io/gis/prefix.h"

static vsi_l_offset on_tell(void *stream)
{
    return gdal.VSIFTellL(stream);
}

static int on_seek(void *stream, vsi_l_offset offset, int from)
{
    return gdal.VSIFSeekL(stream, offset, from);
}

static size_t on_read(void *stream, void *bytes, size_t size, size_t count)
{
    return gdal.VSIFReadL(bytes, size, count, stream);
}

static int on_eof(void *stream)
{
    return gdal.VSIFEofL(stream);
}

void gdal_install_prefix(const char *prefix, VSIFilesystemPluginStatCallback stat,
                         VSIFilesystemPluginOpenCallback open,
                         VSIFilesystemPluginCloseCallback close)
{
    VSIFilesystemPluginCallbacksStruct *calls = gdal.VSIAllocFilesystemPluginCallbacksStruct();
    calls->stat = stat;
    calls->open = open;
    calls->tell = on_tell;
    calls->seek = on_seek;
    calls->read = on_read;
    calls->eof = on_eof;
    calls->close = close;
    gdal.VSIInstallPluginHandler(prefix, calls);
    gdal.VSIFreeFilesystemPluginCallbacksStruct(calls);
}
