// Reads Mocha's configs.
#pragma once

#include "framework/config.h"

void mocha_read_config(ConfigReader *reader);
