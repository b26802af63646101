#include "export/merge.h"

#include "base/observer.h"
#include "base/text.h"
#include "export/ledger.h"
#include "export/sidecar.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

// Fewer than an error holds, so that the count at the end is shown too.
enum { MOST_TILES_NAMED = 90 };

static bool verify_tiles(ledger build, json_t *files, const terrain_observer *observer,
                         terrain_error **error)
{
    int64_t count = ledger_tile_count(build), bad = 0;
    for (int64_t tile = 0; tile < count; tile++) {
        if (!observer_progress(observer, "verifying tiles", (double)tile / (double)count, error)) {
            return false;
        }
        bad += !ledger_verify(build, tile, files, bad < MOST_TILES_NAMED ? error : NULL);
    }
    return bad == 0 ||
           fail(error, TERRAIN_BAD_INPUT,
                "%lld of %lld tiles are not in order; run the build again with --resume",
                (long long)bad, (long long)count);
}

static bool merge_build(const char *folder, const char *plan_name, json_t *report,
                        const terrain_observer *observer, terrain_error **error)
{
    char *path = text_format("%s" LEDGER_FOLDER "%s", folder, plan_name);
    if (!path) {
        return fail_no_memory(error);
    }
    json_t *plan = ledger_read_plan(path, error), *files = json_array();
    bool ok = plan && verify_tiles((ledger){folder, plan}, files, observer, error) &&
              sidecar_write(folder, plan, files, json_object_get(report, "files"), error);
    json_object_set(report, "instructions", json_object_get(plan, "instructions"));
    json_decref(plan);
    json_decref(files);
    free(path);
    return ok;
}

static int is_plan(const struct dirent *entry)
{
    const char *ending = strrchr(entry->d_name, '.');
    return ending && strcmp(ending, LEDGER_PLAN_ENDING) == 0;
}

static bool merge_builds(const char *folder, const char *ledger_folder, json_t *report,
                         const terrain_observer *observer, terrain_error **error)
{
    struct dirent **plans = NULL;
    int count = scandir(ledger_folder, &plans, is_plan, alphasort);
    bool ok = count > 0 || fail_at(error, TERRAIN_BAD_INPUT, (error_place){.file = folder},
                                   "holds no tiled build: there is no plan in " LEDGER_FOLDER);
    for (int i = 0; i < count; i++) {
        ok = ok && merge_build(folder, plans[i]->d_name, report, observer, error);
        free(plans[i]);
    }
    free(plans);
    return ok;
}

char *merge_folder(const char *folder, const terrain_observer *observer, terrain_error **error)
{
    char *prefix = text_format("%s%s", folder, *basename(folder) ? "/" : "");
    char *ledger_folder = prefix ? text_format("%s" LEDGER_FOLDER, prefix) : NULL;
    json_t *report = json_pack("{s[]}", "files");
    bool ok = ledger_folder && report ? merge_builds(prefix, ledger_folder, report, observer, error)
                                      : fail_no_memory(error);
    char *text = ok ? text_from_json(json_incref(report), error) : NULL;
    json_decref(report);
    free(prefix);
    free(ledger_folder);
    return text;
}
