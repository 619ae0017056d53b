// A running script's command that goes into other packages, such as `npm test -w web`. jtr holds
// it, and starts those packages' tests itself, with the command's real arguments and variables.
#pragma once

#include "project/attaching.h"
#include "project/setup.h"

// The tools that may be native programs, which no Node process announces. The list ends with NULL.
extern const char *const native_callers[];

// Whether jtr knows all that the command would run. Any other command must go on.
bool workspace_can_hold_call(Workspace *workspace, const Script *script,
                             const ObservedCommand *command);
// As workspace_attach, for such a command.
void workspace_attach_call(Workspace *workspace, const Script *script,
                           const ObservedCommand *command, StrList outer);

// The caller of these holds the workspace's lock. They do nothing unless a call is attached.

// Puts the call in place of what the folder's "test" was predicted to give to other packages.
void held_call_replace(Workspace *workspace, Folder *folder);
// Tells the launch whether the call starts it. `caller` is the command that runs its script, or
// NULL.
void held_call_mark(Workspace *workspace, const Setup *setup, const HandOver *caller,
                    Launch *launch);
// The PATH of the call, or else jtr's own; in the scratch arena.
Str held_call_search_path(Workspace *workspace);
