#include "export/mosaic.h"

#include "base/members.h"
#include "base/memory.h"
#include "base/text.h"
#include "export/report.h"
#include "export/xml.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *format, *data_type;
    // 0 for floats.
    int highest_code;
} band_kind;

static const band_kind *band_kind_of(const json_t *layer)
{
    static const band_kind kinds[] = {
        {"png", "UInt16", UINT16_MAX},
        {"png8", "Byte", UINT8_MAX},
        {"tif", "Float32"},
        {"asc", "Float32"},
    };
    static const band_kind color = {NULL, "Byte", UINT8_MAX};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strcmp(kinds[i].format, text_member(layer, "format")) == 0) {
            return integer_member(layer, "channels") == 4 ? &color : &kinds[i];
        }
    }
    return NULL;
}

static double number_at(const json_t *object, const char *key, size_t index)
{
    return json_number_value(json_array_get(json_object_get(object, key), index));
}

static bool print_source(FILE *stream, const json_t *file, int band, bool masked)
{
    char *name = xml_escape(text_member(file, "file"));
    if (!name) {
        return false;
    }
    fprintf(stream,
            "    <ComplexSource>\n"
            "      <SourceFilename relativeToVRT=\"1\">%1$s</SourceFilename>\n"
            "      <SourceBand>%2$d</SourceBand>\n"
            "      <SrcRect xOff=\"0\" yOff=\"0\" xSize=\"%5$lld\" ySize=\"%6$lld\"/>\n"
            "      <DstRect xOff=\"%3$lld\" yOff=\"%4$lld\" xSize=\"%5$lld\" ySize=\"%6$lld\"/>\n"
            "%7$s    </ComplexSource>\n",
            name, band, integer_member(file, "column"), integer_member(file, "row"),
            integer_member(file, "columns"), integer_member(file, "rows"),
            masked ? "      <UseMaskBand>true</UseMaskBand>\n" : "");
    free(name);
    return true;
}

static void print_meaning(FILE *stream, const json_t *layer, int band)
{
    static const char *const colors[] = {"Red", "Green", "Blue", "Alpha"};
    const band_kind *kind = band_kind_of(layer);
    double low = number_at(layer, "range", 0), high = number_at(layer, "range", 1);
    if (integer_member(layer, "channels") == 4) {
        fprintf(stream, "    <ColorInterp>%s</ColorInterp>\n", colors[band - 1]);
    } else if (kind->highest_code) {
        fprintf(stream, "    <Offset>%.17g</Offset>\n    <Scale>%.17g</Scale>\n", low,
                (high - low) / kind->highest_code);
    } else {
        fputs("    <NoDataValue>nan</NoDataValue>\n", stream);
    }
}

static bool print_band(FILE *stream, const json_t *layer, size_t layer_index, const json_t *files,
                       int band)
{
    const band_kind *kind = band_kind_of(layer);
    fprintf(stream, "  <VRTRasterBand dataType=\"%s\" band=\"%d\">\n", kind->data_type, band);
    print_meaning(stream, layer, band);
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        if (json_object_get(file, "layer") &&
            integer_member(file, "layer") == (int64_t)layer_index &&
            !print_source(stream, file, band, kind->highest_code == 0)) {
            return false;
        }
    }
    fputs("  </VRTRasterBand>\n", stream);
    return true;
}

static bool print_grid(FILE *stream, const json_t *grid)
{
    char *system = xml_escape(text_member(grid, "crs"));
    if (!system) {
        return false;
    }
    fprintf(stream, "<VRTDataset rasterXSize=\"%.0f\" rasterYSize=\"%.0f\">\n",
            number_at(grid, "resolution", 0), number_at(grid, "resolution", 1));
    if (*system) {
        fprintf(stream, "  <SRS>%s</SRS>\n", system);
    }
    free(system);
    fputs("  <GeoTransform>", stream);
    for (size_t i = 0; i < 6; i++) {
        fprintf(stream, "%s%.15g", i ? ", " : "", number_at(grid, "geotransform", i));
    }
    fputs("</GeoTransform>\n", stream);
    return true;
}

static char *mosaic_text(const json_t *plan, size_t layer_index, const json_t *files)
{
    const json_t *layer = json_array_get(json_object_get(plan, "layers"), layer_index);
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream) {
        return NULL;
    }
    locale_t previous = c_locale_enter();
    bool ok = print_grid(stream, json_object_get(plan, "grid"));
    for (int band = 1; ok && band <= (integer_member(layer, "channels") == 4 ? 4 : 1); band++) {
        ok = print_band(stream, layer, layer_index, files, band);
    }
    fputs("</VRTDataset>\n", stream);
    c_locale_leave(previous);
    ok = !ferror(stream) && ok;
    if (fclose(stream) != 0 || !ok) {
        free(text);
        return NULL;
    }
    return text;
}

bool mosaics_write(const char *folder, const json_t *plan, const json_t *files, json_t *written,
                   terrain_error **error)
{
    const json_t *layers = json_object_get(plan, "layers");
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(layers); i++) {
        const json_t *layer = json_array_get(layers, i);
        if (band_kind_of(layer)) {
            char *path = text_format("%s%s.vrt", folder, text_member(layer, "stem"));
            ok = report_write_text(written, path, "vrt", "application/xml",
                                   mosaic_text(plan, i, files), error);
            free(path);
        }
    }
    return ok;
}
