// Finds the tests of one file.
#pragma once

#include "discover/tree.h"
#include "eval/source.h"

// The result is in `out`; `scratch` may be reset afterwards. Ids name the file as `id_path`.
const TestFile *discover_tests(Arena *out, Arena *scratch, Sources *sources, Source *source,
                               Assignment assignment, Str id_path);
