// Test files that a framework has found in a run, although jtr did not predict them.
#pragma once

#include "project/workspace.h"

typedef struct {
    Str name;       // finds the project again in a later workspace; empty if nothing can
    StrList inputs; // the files that hold its script and its configs
} ProjectOrigin;

ProjectOrigin workspace_origin_of(Workspace *workspace, Arena *out, const Project *project);
// Gives the files to the project with that name, unless a prediction or a setting says otherwise.
// To be called before the workspace is asked about any file.
void workspace_add_observed(Workspace *workspace, Str project_name, StrList paths);
