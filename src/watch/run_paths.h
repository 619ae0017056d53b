// The paths that the watch's runs have used and written, as their recordings tell.
#pragma once

#include "base/table.h"
#include "run/usage.h"

// The zero value is empty.
typedef struct {
    Table used;
    Table listed;
    Table written; // the number of the latest run that wrote each
} RunPaths;

// Says whether the process has told all that it did.
bool run_paths_add(RunPaths *paths, const ProcessUsage *usage, uint64_t run);
// Adds `more`, and gives the folders of the paths that are used for the first time.
StrList run_paths_take(RunPaths *paths, Arena *out, const RunPaths *more);
// An editor's swap file does not count as an entry of a listed folder.
bool run_paths_has_used(const RunPaths *paths, Str path);
// Also true for what is below a folder that the run created.
bool run_paths_has_written(const RunPaths *paths, Str path, uint64_t run);
void run_paths_free(RunPaths *paths);
