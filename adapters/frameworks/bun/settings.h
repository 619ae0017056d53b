// The settings of bunfig.toml that a run must overrule. That file wins over flags, so Bun gets a
// copy without them.
#pragma once

#include "framework/runner.h"

typedef struct {
    Str path;         // of the project's own file, which may not exist
    Str copy;         // the path of the copy; empty if none is needed
    StrList preloads; // taken out of it, so that they can come after jtr's
    bool may_measure; // it may turn coverage on
} RunSettings;

// Adds the copy to the files of `made`.
RunSettings run_settings(Arena *out, const RunnerRequest *request, RunnerCommand *made);
