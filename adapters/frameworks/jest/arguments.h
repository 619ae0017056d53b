// The script's flags, for one way of starting Jest.
#pragma once

#include "framework/launch.h"

// For a Jest that searches for its files. Patterns come first, then the flags.
StrList jest_search_arguments(Arena *out, const Launch *launch, StrList patterns);
// For a Jest that is given its files.
StrList jest_flags_without_search(Arena *out, const Launch *launch);
