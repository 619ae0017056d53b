// A target that is no path, such as `cors`, stands for the test files that have it in theirs.
#pragma once

#include "base/str.h"

typedef struct {
    Str folder; // only files below it can match
    Str text;
} PathPart;

typedef Array(PathPart) PathPartList;

// Whether the path, from `base` on, contains the text in any case.
bool path_has_part(Str path, Str base, Str text);
bool path_parts_match(PathPartList parts, Str base, Str path);
PathPartList path_parts_copy(Arena *out, PathPartList parts);
