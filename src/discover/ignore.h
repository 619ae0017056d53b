// Git's rules for ignoring files, read as they are needed. Starts no process.
#pragma once

#include "base/map.h"
#include "os/host.h"

// Start one with {.host}. It is for one thread at a time.
typedef struct {
    const Host *host;
    Arena arena;
    Map folders;
} GitIgnore;

// Also true for all that is below an ignored folder. `root` is the top of the workspace: nothing
// above it is read.
bool git_ignores(GitIgnore *ignore, Str root, Str path, bool is_folder);
// The folder whose rules this file holds; empty if it holds none.
Str git_ignore_scope(Str path);
// Forgets all that was read.
void git_ignore_free(GitIgnore *ignore);
