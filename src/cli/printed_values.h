// Finds where an assertion library has printed the compared values in its message, so that a diff
// can take that place and no other text is lost.
#pragma once

#include "base/str.h"

typedef struct {
    Str before;
    Str after;
} AroundValues;

// A message in which no values are recognised is all `before`.
AroundValues around_printed_values(Str message);
