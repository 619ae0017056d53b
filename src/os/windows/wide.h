// The UTF-16 of the Windows API.
#pragma once

#include "base/str.h"

#include <uv.h>

// Followed by a NUL that `count` does not include. `count` may be NULL.
WCHAR *wide_from(Arena *out, Str text, size_t *count);
Str wide_to_str(Arena *out, const WCHAR *text);
// A path of any length, for the file functions.
WCHAR *wide_file_name(Arena *out, Str path);
// Windows ignores case in the names of files and variables.
int compare_ignoring_case(Str a, Str b);
