// All that decides how one test file's modules are loaded: its configs and its command together.
#pragma once

#include "project/loadings.h"

Loading rules_combine(Arena *out, FileLoading parts, const Launch *launch);
// Equal for two Loadings in which every import leads to the same files.
Str rules_resolution_key(Arena *out, const Loading *loading);
