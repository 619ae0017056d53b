// Reads Jest's configs.
#pragma once

#include "framework/config.h"

void jest_read_config(ConfigReader *reader);
