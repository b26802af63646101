// The commands about devices.
#pragma once

#include "commands.h"

command command_devices, command_doctor, command_warm;
