// Judges a task that a package manager or a task runner starts in other packages.
#pragma once

#include "project/start.h"

typedef struct {
    bool is_suite;   // it starts a framework, and does no work after that
    bool works;      // it does more than check
    bool runs_tests; // with a framework or another runner
    bool exists;
} Doings;

// What the task does in the packages that the command reaches. It is a suite if it is one in all.
Doings members_doings(Workspace *workspace, HandOver command, Str task);
// Whether the task is named like a check, and its script only checks in each package of the
// workspace around `folder`. The caller holds the workspace's lock.
bool task_only_checks(Workspace *workspace, Folder *folder, Str task);
// Whether the script of this name in the folder's package.json does more than check.
bool package_script_does_work(Workspace *workspace, Folder *package, Str name);
// Whether it starts a framework, and does no work after that.
bool package_script_is_suite(Workspace *workspace, Folder *package, Str name);
// The paths of the packages that the workspace of this root names.
StrList member_folders(Workspace *workspace, Folder *root);
