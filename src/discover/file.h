// Reads one candidate file: whose test it is, and which tests it has.
#pragma once

#include "discover/tree.h"
#include "eval/sources.h"

typedef struct {
    const TestFile *file; // NULL when it is not a test
    Str reason;           // why not
} Discovery;

// The result is in `out`. `scratch` may be reset afterwards.
Discovery discover_file(Arena *out, Arena *scratch, Workspace *workspace, Sources *sources,
                        Str path);
// The same, once it is known whose test the file is.
struct Source;
const TestFile *discover_tests(Arena *out, Arena *scratch, Sources *sources, struct Source *source,
                               Assignment assignment, Str id_path);
