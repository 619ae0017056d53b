// test/mocha.opts, the file of flags that Mocha read until version 8.
#pragma once

#include "framework/config.h"

// Its words become `variable_options` and `variable_arguments`: such a Mocha reads no variable.
void mocha_read_opts(ConfigReader *reader);
