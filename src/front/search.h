// From picks to the test files that they name.
#pragma once

#include "discover/index.h"
#include "os/system.h"
#include "plan/selection.h"

typedef struct {
    Arena *arena;
    const System *system;
    const Host *host; // the system's
    Str start;
    Workspace *workspace;
    Index *index;
    Str root;
    PickList picks;
    TestFileList files;
    ErrorList errors; // targets that name no test file
    ErrorList notes;  // what was left out, although the rest can go on
} Search;

// `start` is as for workspace_new. No test file is read yet.
Search search_new(Arena *arena, const System *system, Str start);
// Reads the files of `picks`; with none, those of `start`.
void search_scan(Search *search);
void search_close(Search *search);
