// How one of Vitest's projects loads its modules.
#pragma once

#include "framework/config.h"

// Adds what a config says, ahead of what any that is added later does.
void vitest_add_loading(ConfigReader *reader, Loading *loading, Value config, Str root);
