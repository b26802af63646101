// A survey as JSON; docs/devices.md lists the members. Both give NULL if there is no memory.
#pragma once

#include "device/survey.h"

#include <jansson.h>

json_t *report_devices(const survey *found);
json_t *report_diagnosis(const survey *found);
