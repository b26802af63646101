#include "commands.h"
#include "messages.h"
#include "progress.h"
#include "summary.h"

int command_merge(const arguments *given, const char *operand)
{
    progress bar = progress_start(given->quiet);
    terrain_observer observer = progress_observer(&bar);
    terrain_error *error = NULL;
    char *text = terrain_merge(operand, &observer, &error);
    progress_clear(&bar);
    if (!text) {
        return report_error(error, given->json);
    }
    json_t *report = parse_answer(text);
    summary_print(given, report, NULL);
    json_decref(report);
    return EXIT_DONE;
}
