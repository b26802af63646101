#include "export/ledger.h"

#include "base/checksum.h"
#include "base/file.h"
#include "base/members.h"
#include "base/text.h"
#include "export/tiles.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool write_json(char *path, json_t *json, terrain_error **error)
{
    char *text = text_from_json(json, NULL);
    bool ok = path && text ? file_write(path, text, strlen(text), error) : fail_no_memory(error);
    free(text);
    free(path);
    return ok;
}

// Fails only for lack of memory. A file that is missing or damaged gives NULL.
static bool read_json(const char *path, json_t **json, terrain_error **error)
{
    errno = 0;
    *json = json_load_file(path, 0, NULL);
    return *json || errno != ENOMEM || fail_no_memory(error);
}

bool ledger_write_plan(ledger self, terrain_error **error)
{
    return write_json(text_format("%s" LEDGER_FOLDER "%s" LEDGER_PLAN_ENDING, self.folder,
                                  text_member(self.plan, "name")),
                      json_deep_copy(self.plan), error);
}

static tile_grid tiles_of(const json_t *plan)
{
    const json_t *tiles = json_object_get(plan, "tiles");
    return (tile_grid){integer_member(tiles, "columns"), integer_member(tiles, "rows")};
}

static bool plan_is_sound(const json_t *plan)
{
    tile_grid tiles = tiles_of(plan);
    const json_t *layers = json_object_get(plan, "layers");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        if (strchr(text_member(json_array_get(layers, i), "stem"), '/')) {
            return false;
        }
    }
    return integer_member(plan, "version") == 1 && tiles.columns > 0 && tiles.rows > 0 &&
           tiles.columns <= MOST_TILES / tiles.rows && !strchr(text_member(plan, "name"), '/') &&
           !strchr(text_member(plan, "preset"), '/');
}

json_t *ledger_read_plan(const char *path, terrain_error **error)
{
    json_t *plan = NULL;
    if (!read_json(path, &plan, error)) {
        return NULL;
    }
    if (!plan_is_sound(plan)) {
        json_decref(plan);
        fail_at(error, TERRAIN_BAD_INPUT, (error_place){.file = path},
                "is unreadable, or from a newer libterrain; run any shard again to renew it");
        return NULL;
    }
    return plan;
}

int64_t ledger_tile_count(ledger self)
{
    return tiles_of(self.plan).columns * tiles_of(self.plan).rows;
}

static char *tile_path(ledger self, const char *subfolder, int64_t tile)
{
    bool from_south =
        json_is_true(json_object_get(json_object_get(self.plan, "tiles"), "from_south"));
    return text_format("%s%s%s%s", self.folder, subfolder, text_member(self.plan, "name"),
                       tile_suffix_of(tiles_of(self.plan), from_south, tile).text);
}

// Gives the entry its path and the checksum of what is there now.
static bool inspect(ledger self, json_t *entry, terrain_error **error)
{
    char *path = text_format("%s%s", self.folder, text_member(entry, "file"));
    hash checksum;
    bool ok = path ? checksum_of_file(path, &checksum, error) : fail_no_memory(error);
    // A path that is not UTF-8 is left out.
    ok = ok &&
         (json_object_update_new(entry, json_pack("{so* ss}", "path", json_string(path), "checksum",
                                                  hash_to_hex(checksum).text)) == 0 ||
          fail_no_memory(error));
    free(path);
    return ok;
}

bool ledger_record(ledger self, int64_t tile, json_t *files, size_t first, terrain_error **error)
{
    for (size_t i = first; i < json_array_size(files); i++) {
        if (!inspect(self, json_array_get(files, i), error)) {
            return false;
        }
    }
    json_t *listed = json_array();
    for (size_t i = first; i < json_array_size(files); i++) {
        json_t *entry = json_deep_copy(json_array_get(files, i));
        json_object_del(entry, "path");
        if (json_array_append_new(listed, entry) != 0) {
            json_decref(listed);
            return fail_no_memory(error);
        }
    }
    return write_json(
        tile_path(self, LEDGER_FOLDER, tile),
        json_pack("{ss so}", "build", text_member(self.plan, "build"), "files", listed), error);
}

static bool verify_file(ledger self, json_t *entry, terrain_error **error)
{
    json_t *recorded = json_incref(json_object_get(entry, "checksum"));
    bool ok = inspect(self, entry, error) &&
              (json_equal(recorded, json_object_get(entry, "checksum")) ||
               fail_at(error, TERRAIN_BAD_INPUT, (error_place){.file = text_member(entry, "path")},
                       "is damaged or foreign: it is not the file that this build wrote"));
    json_decref(recorded);
    return ok;
}

static bool fail_tile(ledger self, int64_t tile, const char *problem, terrain_error **error)
{
    char *name = tile_path(self, "", tile);
    fail_at(error, TERRAIN_BAD_INPUT, (error_place){.file = name}, "tile %lld %s", (long long)tile,
            problem);
    free(name);
    return false;
}

static bool verify_receipt(ledger self, int64_t tile, const json_t *receipt, terrain_error **error)
{
    const json_t *files = json_object_get(receipt, "files");
    if (json_array_size(files) == 0) {
        return fail_tile(self, tile, "is missing", error);
    }
    if (strcmp(text_member(receipt, "build"), text_member(self.plan, "build")) != 0) {
        return fail_tile(self, tile, "is foreign: another graph or other options made it", error);
    }
    bool ok = true;
    for (size_t i = 0; i < json_array_size(files); i++) {
        ok = verify_file(self, json_array_get(files, i), error) && ok;
    }
    return ok;
}

bool ledger_verify(ledger self, int64_t tile, json_t *files, terrain_error **error)
{
    char *path = tile_path(self, LEDGER_FOLDER, tile);
    if (!path) {
        return fail_no_memory(error);
    }
    json_t *receipt = NULL;
    bool ok =
        read_json(path, &receipt, error) && verify_receipt(self, tile, receipt, error) &&
        (json_array_extend(files, json_object_get(receipt, "files")) == 0 || fail_no_memory(error));
    json_decref(receipt);
    free(path);
    return ok;
}
