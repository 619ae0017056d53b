// Knows the test files of one folder's targets, and what they depend on. For one thread at a time.
#pragma once

#include "os/system.h"
#include "watch/change.h"
#include "watch/policy.h"

typedef struct {
    Str folder;    // real; as for workspace_new
    Str settings;  // as for workspace_override
    StrList paths; // the folders and files whose tests are watched
} WatchArea;

typedef struct Scout Scout;

// The area is copied. Nothing is read yet.
Scout *scout_new(const System *system, WatchArea area);
void scout_delete(Scout *scout);
Str scout_root(Scout *scout);

// Looks for test files again if the changes call for it, and adds those that have gone to `gone`.
// Then sets `is_input` where it applies.
void scout_take_in(Scout *scout, Arena *out, ChangeList changes, StrList *gone);
// Adds the test files that the changed paths affect; with `picks_all`, every one.
void scout_pick(Scout *scout, Arena *out, StrList changed, bool picks_all, DueList *due);
// The folders that imports lead to, as far as earlier calls have not given them.
StrList scout_take_folders(Scout *scout, Arena *out);
