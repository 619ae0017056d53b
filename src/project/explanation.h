// Why a file is a test or is not, and where each part of its launch came from.
#pragma once

#include "project/workspace.h"

typedef struct {
    const char *name; // one word, as in the JSON output
    Str value;
    Str origin; // in words; may be empty
} Fact;

typedef struct {
    Assignment assignment;
    // For a file that is not a test, these describe the framework that came nearest, if any did.
    Array(Fact) facts;
    Array(Fact) variables; // each is named "env", and a secret one has only its name as its value

} Explanation;

// `imported` is as for workspace_assign. Paths in the facts are relative to `cwd`.
Explanation workspace_explain(Workspace *workspace, Arena *out, Str cwd, Str path,
                              const Framework *imported);
