// How one of Jest's projects loads its modules.
#pragma once

#include "framework/config.h"

Loading *jest_read_loading(ConfigReader *reader, Value config, Value preset, Str root);
// Puts `root` in place of each <rootDir>.
Str jest_replace_root(Arena *out, Str text, Str root);
