// The ways in which a workspace starts its frameworks, whether jtr found files for them or not.
#pragma once

#include "framework/config.h"
#include "project/workspace.h"

typedef struct {
    const Project *project;
    Str origin;         // the script, config or dependency, in words
    StrList arguments;  // see ListRequest
    OptionList options; // likewise
} FoundProject;

typedef Array(FoundProject) FoundProjectList;

// After a scan of `paths`: the projects that got a file, and those of every script and config
// that may have one there. Sorted by their folders.
FoundProjectList workspace_projects(Workspace *workspace, Arena *out, StrList paths);
// Whether jtr keeps the file from the project on purpose: the user's settings say so, or no script
// starts the project and a nearer script or config decides about the file.
bool workspace_excludes(Workspace *workspace, Str path, const Project *project);
