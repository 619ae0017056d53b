// Tells what a "test" script runs in other packages when it hands over, as in `npm test -w web`.
#pragma once

#include "project/folder.h"

// The package around `package` whose "test" hands over only to others; empty for none. A filter
// that jtr cannot decide reaches every package. The caller holds the workspace's lock.
Str package_filtered_out_by(Workspace *workspace, const Folder *package);
// Adds the scripts that those around the package run in it, as `pnpm -r test:unit` does.
void hand_overs_add_scripts(Workspace *workspace, const Folder *package, StrList *names);
// Whether the script of the package is among those.
bool hand_overs_run(Workspace *workspace, const Folder *package, Str script);
// Whether jtr was started at or above a package whose "test" hands over to this one's.
bool hand_overs_start_here(const Workspace *workspace, const Folder *package);

typedef Array(const HandOver *) CallerList;

// The commands that run it, from the nearest package around that has any; in the scratch arena.
CallerList hand_overs_calling(Workspace *workspace, const Folder *package, Str script);
// The tasks of a command that run tests. With `reads_members`, also those that only their scripts
// show to do so, such as `unit`.
StrList hand_over_tasks(Workspace *workspace, HandOver command, bool reads_members);
// What the tool appends to each script.
WordList hand_over_arguments(const HandOver *command);
// Whether the tool runs a package after those that it depends on.
bool hand_over_follows_dependencies(const HandOver *command);
// From 1, and greater than that of each package of the workspace that this one depends on.
size_t package_depth(Workspace *workspace, Folder *package);
// Whether the tool runs one package at a time.
bool hand_over_takes_turns(const HandOver *command);
