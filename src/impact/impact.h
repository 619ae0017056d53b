// Which test files a change can affect. Starts no process, and may run on any thread.
#pragma once

#include "impact/history.h"
#include "impact/memory.h"
#include "tree/tree.h"

typedef struct {
    const Host *host;
    Workspace *workspace; // the one that assigned `files`
    TestFileList files;   // the test files to choose from; only `path` and `project` are read
    // Absolute paths that were edited, created or deleted. A folder stands for all below it.
    StrList changed;
    IgnoredPaths ignored;
    History history; // may be zero

    // The paths of test files that something else decides, so that they need no unsure pick.
    Map settled;
    void *context;        // for impact_list_needs
    ImpactMemory *memory; // may be NULL
    Str cache_folder;     // of test trees; may be empty
} ImpactQuery;

typedef struct {
    const TestFile *file;
    Str changed; // the nearest changed path that it was picked for
    Str reason;  // for people, with paths from the workspace's root: "imports a.ts → b.ts"
    size_t
        chain; // the files from this one to the change, both included; 0 if no import leads there
    bool is_unsure; // it was picked only because nothing rules it out
    bool is_forced; // its config asks for it, whatever it uses
} Affected;

typedef Array(Affected) AffectedList;

typedef struct {
    AffectedList affected; // in the order of `files`; empty if the change matters to no test
    StrList unknown;       // the query's paths that neither exist nor are referred to
} Impact;

// Whether a path from the workspace's root, with its first slash, is named like data for tests.
bool impact_names_fixture(Str path);

// Reads the sources afresh, but for those in `memory`. The result is in `out`, and borrows the
// query's files.
Impact impact_of(Arena *out, ImpactQuery query);

// The other direction: gives `take` each of the query's files in turn, with the modules and configs
// that its imports and its project lead to. A path may repeat, and lasts for that call only.
void impact_list_needs(ImpactQuery query,
                       void (*take)(void *context, Str test_path, StrList paths));
