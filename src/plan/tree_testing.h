// Test trees and selections for unit tests, without a parser.
#pragma once

#include "plan/selection.h"

// One node to a line, indented by two spaces for each level: `suite 1-9 cart`, `test 2-4 adds`.
// A `*` in a title makes the node dynamic. Letters after the lines add to it: `c` for conditional,
// `s` for skip, `o` for only, and `r5` for a table's row on line 5. The root is /w.
const TestFile *testing_file(Arena *out, const Project *project, const char *name,
                             const char *outline);

// Each target is a name, `name:line` or an id; the list ends with NULL.
SelectionResult testing_select(Arena *out, TestFileList files, const char *const *targets,
                               const char *pattern);
