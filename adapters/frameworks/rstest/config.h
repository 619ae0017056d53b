// Reads Rstest's configs.
#pragma once

#include "framework/config.h"

void rstest_read_config(ConfigReader *reader);
