// One check for tests of discovery: a small project as text, and its tree as text.
#pragma once

#include "base/str.h"

// `files` is as for host_in_memory, and its first file is the test file. The tree has one node a
// line, indented by depth: the title, `:` after a suite's, then marks such as `[skip]`. Problems
// follow as `! LINE`. Fails unless a full parse gives the same tree, with the same positions.
Str discovered_tree(Arena *out, const char *framework, const char *const *files);
void check_tree(const char *framework, const char *const *files, const char *expected);

#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})
