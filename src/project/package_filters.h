// Reads the flags with which a package manager or a task runner chooses packages.
#pragma once

#include "project/folder.h"

typedef enum { FILTER_MISSES, FILTER_MAY_SELECT, FILTER_SELECTS } FilterVerdict;

// The caller of these holds the workspace's lock.

FilterVerdict filter_verdict(Workspace *workspace, HandOver command, const Folder *package);
// Whether the command may run a script of the package.
bool filter_reaches(Workspace *workspace, HandOver command, const Folder *package);
// The flags that choose the packages of a task runner's command, in the scratch arena.
StrList filter_flags(Workspace *workspace, HandOver command);
// Where the command runs, after a flag such as `--prefix`; empty if that is not known.
Str filter_folder(Workspace *workspace, HandOver command);
// The packages that the command may go to, in the scratch arena.
StrList filter_candidates(Workspace *workspace, HandOver command);
// npm runs packages in the order of its flags, or else in that of the workspace's globs.
size_t filter_place(Workspace *workspace, HandOver command, const Folder *package);
