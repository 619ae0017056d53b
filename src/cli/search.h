// The step that commands share: from targets and ids to the test files that they name.
#pragma once

#include "cli/options.h"
#include "discover/index.h"
#include "plan/selection.h"

typedef struct {
    Cli *cli;
    Workspace *workspace;
    Index *index;
    Str root;
    PickList picks;
    TestFileList files;
    ErrorList errors; // targets that name no test file
    ErrorList notes;  // what was left out, although the rest can go on
} Search;

// Resolves the targets and ids into `picks`, and reads no test file yet.
Search search_open(Cli *cli, const Options *options);
// Reads the files of `picks`; with none, those of the current folder.
void search_scan(Search *search);
void search_close(Search *search);
