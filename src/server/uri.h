// `file:` URIs as paths, and back.
#pragma once

#include "base/str.h"

// Absolute and normalized, with a capital drive letter. Empty if the URI names no local file.
Str uri_to_path(Arena *out, Str uri);
Str uri_from_path(Arena *out, Str path);
// `relative` is a path below the folder.
Str uri_child(Arena *out, Str folder_uri, Str relative);
