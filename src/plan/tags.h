// Narrows a selection to the tests that have one of some tags.
#pragma once

#include "plan/selection.h"

// A tag is one of a test's or of a suite around it, or a word of their titles that starts with `@`
// or
// `#`. Those signs play no part in comparing.
void selection_keep_tagged(Arena *out, Selection *selection, Str root, StrList tags);
