// What the configs say about the way that a test file's modules are loaded.
#pragma once

#include "framework/file_set.h"
#include "framework/loading.h"
#include "project/workspace.h"

// One for each of the framework's own projects that runs the file; never none. It is valid as long
// as the workspace.
typedef struct {
    const Loading *own;    // of that project; NULL where the framework has no such thing
    const Loading *config; // of the config that declares it
    const Loading *start;  // of the config that the framework starts with; may be the same
    FileSetList sets;      // the files that the config matches
} FileLoading;

typedef Array(FileLoading) FileLoadingList;

FileLoadingList workspace_loadings(Workspace *workspace, Arena *out, Str path,
                                   const Project *project);
// That of the config which the project starts with.
FileLoading workspace_project_loading(Workspace *workspace, const Project *project);
// Whether some of the project's test files find what others have left in memory.
bool workspace_shares_process(Workspace *workspace, const Project *project);
