// End-to-end suites take too long for each save, so a watch postpones them unless it was started
// for them.
#pragma once

#include "base/map.h"
#include "tree/tree.h"

// The paths of the end-to-end files that no target names. A file names itself, and a folder names
// its files if it has no other kind of test.
Map postponing_find(Arena *out, TestFileList files, StrList targets);
