// Reads Vitest's configs.
#pragma once

#include "framework/config.h"

void vitest_read_config(ConfigReader *reader);
