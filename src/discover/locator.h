// Finds where in a file a test stands that only a run has shown, such as a case in a list that a
// library turns into tests.
#pragma once

#include "discover/observations.h"
#include "eval/source.h"

// Fills in the ranges of the tests. `file` is the predicted tree of `source`.
void locate_tests(Arena *out, Source *source, const TestFile *file, ObservedTestList tests);
