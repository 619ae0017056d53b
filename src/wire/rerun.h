// The shortest command that runs one test, or one file, again.
#pragma once

#include "plan/selection.h"
#include "tree/catalog.h"

typedef struct {
    Catalog *catalog;
    const Host *host;
    Str cwd;
    StrList framework_args;
    Choosing choosing;
} Rerun;

// A line for the shell. Without an id it runs the file, and without a path, all that failed.
Str rerun_command(Arena *out, const Rerun *rerun, Str path, Str id);
// The same for several files and tests, followed by `flags`.
Str rerun_picks_command(Arena *out, const Rerun *rerun, PickList picks, StrList flags);
