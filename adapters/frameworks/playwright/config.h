// Reads Playwright's configs.
#pragma once

#include "framework/config.h"

void playwright_read_config(ConfigReader *reader);
