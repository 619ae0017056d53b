// Asks git what has changed. Each call waits for it, on a loop of its own.
#pragma once

#include "os/system.h"

typedef struct {
    Str top;       // of the repository
    Str base;      // the commit that was compared with; empty before the first one
    StrList paths; // absolute: edited, staged, untracked and deleted, with both names of a rename
    StrList added; // those of them that the base does not have
    Error error;
} GitChanges;

// Since the commit at which `ref` and HEAD part; since HEAD if it is empty.
GitChanges git_changes(Arena *out, const System *system, Str cwd, Str ref);
