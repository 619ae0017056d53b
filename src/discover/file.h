// Finds the tests of one file.
#pragma once

#include "eval/eval.h"
#include "eval/source.h"
#include "tree/tree.h"

#define ONLY_A_RUN_SHOWS_TESTS                                                                     \
    "no test was found; if this call declares the file's tests, a run will show them"

// The result is in `out`; `scratch` may be reset afterwards. Ids name the file as `id_path`.
// The files that were read or missed are added to `dependencies`, unless NULL, in `scratch`.
TestFile *discover_tests(Arena *out, Arena *scratch, Sources *sources, Source *source,
                         Assignment assignment, Str id_path, Dependencies *dependencies);

typedef struct {
    const TestFile *file; // NULL when it is not a test
    Str reason;           // why not
} Discovery;

// The same, if the assignment and what the file declares make it a test. `root` is the workspace's.
Discovery discover_assigned(Arena *out, Arena *scratch, Sources *sources, Source *source,
                            Assignment assignment, Str root, Dependencies *dependencies);
