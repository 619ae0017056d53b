// The lines in which two texts differ.
#pragma once

#include "base/str.h"

typedef enum { DIFF_SAME, DIFF_REMOVED, DIFF_ADDED } DiffKind;

typedef struct {
    DiffKind kind;
    Str text;
} DiffLine;

typedef Array(DiffLine) DiffLineList;

// Every line of both texts; in each changed block, the removed lines come first. The diff is the
// shortest one, unless that has over a thousand changes: then the middle is replaced as a whole.
DiffLineList diff_lines(Arena *out, Str before, Str after);
// Goes on after a thousand changes, by a guess that may pair equal lines which do not correspond.
DiffLineList diff_lines_to_show(Arena *out, Str before, Str after);
