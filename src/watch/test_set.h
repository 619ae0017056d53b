// Knows the test files of one folder's targets, and what they depend on. For one thread at a time.
#pragma once

#include "impact/impact.h"
#include "os/system.h"
#include "plan/path_part.h"
#include "watch/file_states.h"
#include "watch/policy.h"

typedef struct {
    Str folder;         // real; as for workspace_new
    Str settings;       // as for workspace_override
    StrList paths;      // the folders and files whose tests are watched
    PathPartList parts; // files that match are watched too
    bool skips_steps;
    StrList extra_args; // the user's, for the framework
} WatchArea;

typedef struct TestSet TestSet;

// The area is copied. Nothing is read yet.
TestSet *test_set_new(const System *system, WatchArea area);
void test_set_delete(TestSet *set);
Str test_set_root(TestSet *set);

// Looks for test files again if the changes call for it, and adds those that have gone to `gone`.
// Then sets `is_input` where it applies.
void test_set_take_in(TestSet *set, Arena *out, ChangeList changes, StrList *gone);
// Adds the test files that the changed paths affect.
void test_set_pick(TestSet *set, Arena *out, StrList changed, DueList *due);
void test_set_pick_all(TestSet *set, Arena *out, Str reason, StrList changed, DueList *due);
// Adds the files whose scripts have steps, because no import shows what a step makes of a change.
void test_set_pick_prepared(TestSet *set, Arena *out, StrList changed, DueList *due);
// The folders that imports lead to, as far as earlier calls have not given them.
StrList test_set_take_folders(TestSet *set, Arena *out);
