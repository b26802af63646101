// Merges a build of one empty tile. The input is its plan and then, after a '~', the tile's
// receipt.
#include "fuzzer.h"

#include "export/ledger.h"

#include <terrain/terrain.h>

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    const uint8_t *mark = memchr(bytes, '~', count);
    size_t plan_size = mark ? (size_t)(mark - bytes) : count;
    size_t receipt_size = mark ? count - plan_size - 1 : 0;
    char *paths[] = {scratch_write(LEDGER_FOLDER "a" LEDGER_PLAN_ENDING, bytes, plan_size),
                     scratch_write(LEDGER_FOLDER "a_x0_y0", mark ? mark + 1 : bytes, receipt_size),
                     scratch_write("a_x0_y0.png", "", 0)};
    terrain_error *error = NULL;
    char *report = terrain_merge(scratch_folder(), NULL, &error);
    require(!report != !error);
    terrain_free(report);
    terrain_error_free(error);
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        scratch_remove(paths[i]);
    }
    return 0;
}
