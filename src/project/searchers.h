// The projects that a run of folders starts, and those that a named file is offered to.
#pragma once

#include "project/workspace.h"

typedef struct {
    const Project *project;
    Str script; // the folder of the "test" script that starts it, or empty
    Str caller; // the folder of a "test" around it that surely calls its script; or empty
} SearchingProject;

typedef Array(SearchingProject) SearchingProjectList;

// After a scan of `folders` has found `files`: every script and config in or around the folders,
// but for the scripts that only run the files of another in some other way.
SearchingProjectList workspace_searchers(Workspace *workspace, Arena *out, StrList folders,
                                         StrList files);
// Whether a walk of `folders` stops short of this folder, which is inside one of them.
bool workspace_walk_misses(Workspace *workspace, StrList folders, Str folder);
// The further projects that the "test" script of `project` starts, and that run the file too.
SearchingProjectList workspace_repeaters(Workspace *workspace, Arena *out, const Project *project,
                                         Str path);
// Whether the user's settings make the file a test, whatever its framework would find.
bool workspace_settings_include(Workspace *workspace, Str path);
// For a file that is not known to be a test: the project that came nearest to running it, if any.
const Project *workspace_nearest(Workspace *workspace, Str path, const Framework *imported);
// The "test" scripts of the packages around a project that run its file too, nearest first.
SearchingProjectList workspace_outer_tests(Workspace *workspace, Arena *out, const Project *project,
                                           Str path);
