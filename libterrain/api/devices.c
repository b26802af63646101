#include "api/options.h"
#include "base/text.h"
#include "device/report.h"

static char *describe(const terrain_context_options *given, json_t *(*report)(const survey *),
                      terrain_error **error)
{
    terrain_context_options options;
    if (!OPTIONS_READ(&options, given, error)) {
        return NULL;
    }
    survey found;
    char *text = survey_take(&found, &options, RATE_ALL, error)
                     ? text_from_json(report(&found), error)
                     : NULL;
    survey_free(&found);
    return text;
}

char *terrain_devices_json(const terrain_context_options *options, terrain_error **error)
{
    return describe(options, report_devices, error);
}

char *terrain_diagnosis_json(const terrain_context_options *options, terrain_error **error)
{
    return describe(options, report_diagnosis, error);
}
