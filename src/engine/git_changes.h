// Asks git what has changed. Each call waits for it, on a loop of its own.
#pragma once

#include "impact/history.h"
#include "os/system.h"

typedef struct {
    Str top;       // of the repository
    Str base;      // the commit that was compared with; empty before the first one
    StrList paths; // absolute: edited, staged, untracked and deleted, with both names of a rename
    StrList added; // those of them that the base does not have
    IgnoredPaths ignored; // since the base was made
    Error error;
} GitChanges;

// Since the commit at which `ref` and HEAD part; since HEAD if it is empty.
GitChanges git_changes(Arena *out, const System *system, Str cwd, Str ref);
// A StrBuf by path, with its text in `commit`, for those of the files that this has. Without a
// repository there are none.
Map git_texts(Arena *out, const System *system, Str cwd, Str commit, StrList paths);
