// A YAML config as a value of the evaluator.
#pragma once

#include "framework/config.h"

// Undefined, with a problem noted, if the file cannot be read or parsed.
Value yaml_config_load(ConfigReader *reader, Str path);
