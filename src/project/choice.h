// Picks the setup that a file belongs to.
#pragma once

#include "project/settings.h"

typedef struct {
    Setup *setup; // that has the file; or else that came nearest to it, if any did
    Fit fit;
    bool is_test;
    Overrides overrides;
    Str reason; // why it is not a test
} Choice;

// These take the workspace's lock themselves.
const Folder *workspace_prepare(Workspace *workspace, Str path);
void workspace_unlock(Workspace *workspace);
Choice choice_make(Workspace *workspace, Arena *out, Str path, const Framework *imported);
// Whether the choice is that of a "test" script whose exclusion spells out this file's name.
bool choice_excludes_by_name(Arena *scratch, Choice choice, Str path);
// neighbours.c: the scripts and configs in the folders directly below the package of `folder`.
SetupList neighbours_of(Workspace *workspace, const Folder *folder);

// attaching.c: in the workspace of a held program's run, the setup that stands for that program,
// and whether the program is about to run a file. NULL in any other workspace.
Setup *attaching_held_setup(Workspace *workspace);
bool attaching_holds_file(const Workspace *workspace, Str path);

// observed.c: the setup whose framework found the file in a run, or NULL.
Setup *setup_that_observed(Workspace *workspace, Arena *scratch, Str path, Overrides overrides);

// Whether the path has one of the marks that the frameworks' default patterns look for.
bool path_looks_like_test(const Workspace *workspace, Str path);
bool name_looks_like_test(Str path);
bool path_is_source(Str path);
