// From picks to the test files that they name.
#pragma once

#include "discover/index.h"
#include "engine/request.h"
#include "plan/exclusion.h"
#include "recording/book.h"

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
    ErrorList errors;  // targets that name no test file
    bool offers_files; // a named file that is not known to be a test goes to the nearest framework
    Map doubts;        // Error, by path: why each of those is not known to be a test
    Sources *sources;  // for search_read_unpredicted
    Shelf *shelf;      // for search_shelf
    ErrorList notes;   // what was left out, although the rest can go on
} Search;

// No test file is read yet.
Search search_new(Arena *arena, const System *system, const Scope *scope);
// Reads the files of `picks`; with none, those of `start`.
void search_scan(Search *search);
// Returns the picks with ids in place of their lines. A line without a test adds an error.
PickList search_ids_for_lines(Search *search, PickList picks);
// The tree of a file that the scan did not take for a test of `project`.
const TestFile *search_read_unpredicted(Search *search, const Project *project, Str path);
// Whether such a file is the shard's. The answer is the same on every machine.
bool search_shard_has_unpredicted(const Search *search, Shard shard, const Project *project,
                                  Str path);
// The workspace's books. Each is read and checked once, until `search_close_shelf` or the end.
Shelf *search_shelf(Search *search, const RunRequest *request);
void search_close_shelf(Search *search);
// After the scan. A bad glob or line adds an error.
Exclusions search_exclusions(Search *search, const Scope *scope, StrList postponed);
Error search_explain_no_tag(const Search *search);
void search_close(Search *search);

// The root of the workspace around a folder.
Str search_root_of(Arena *out, const System *system, Str folder);
