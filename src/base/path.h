// Paths as text, separated by `/`. An absolute one starts with `/`, a drive (`C:/`) or, on Windows,
// a share (`//server/share/`). Under those two, normalizing takes `\` for `/`, and `c:` for `C:`.
#pragma once

#include "base/str.h"

bool path_is_absolute(Str path);
bool path_is_on_share(Str path);
// Removes `.`, `..`, repeated slashes and a trailing slash. An empty result is ".".
Str path_normalize(Arena *out, Str path);
// Normalized. An absolute `path` replaces `base`.
Str path_resolve(Arena *out, Str base, Str path);
// Appends one name without normalizing.
Str path_child(Arena *out, Str folder, Str name);
// The parent of a root is that root; the parent of a bare name is ".".
Str path_parent(Str path);
bool path_is_root(Str path);
Str path_name(Str path);
// With its dot; empty when there is none.
Str path_extension(Str path);
// True for the folder itself too. Both must be normalized.
bool path_is_inside(Str path, Str folder);
bool path_is_inside_any(Str path, StrList folders);
// Both must be absolute and normalized. The same path gives ".".
Str path_relative(Arena *out, Str from_folder, Str to);
