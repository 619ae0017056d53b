// Storybook's plugin makes a project's tests the stories that Storybook's own config names.
#pragma once

#include "framework/config.h"

// If the config has that plugin, fills in the set and gives the globs that replace `include`.
bool storybook_read_plugin(ConfigReader *reader, Value config, FileSet *set, Setting *include);
