// Reads Mocha's configs.
#pragma once

#include "framework/config.h"
#include "framework/launch.h"

void mocha_read_config(ConfigReader *reader);
// The specs to name beside jtr's placeholder, given the script's `arguments`.
StrList mocha_specs(const Launch *launch, StrList arguments);
