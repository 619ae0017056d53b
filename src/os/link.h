#pragma once

#include "base/str.h"

// The text of a symbolic link, in POSIX's spelling. Empty if it is not one, and always on Windows.
Str file_link_target(Arena *out, Str path);
