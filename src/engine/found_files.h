// Decides which project runs a file that a framework has found.
#pragma once

#include "engine/search.h"
#include "plan/exclusion.h"
#include "run/event.h"

// What narrows a scope's run. All of it outlives the FoundFiles.
typedef struct {
    Search *scan;
    const RunRequest *request;
    const Scope *scope;
    const Exclusions *exclusions;
    Selection *selection; // it gains the files that are claimed
    // The run is of certain files. A search adds none, and only leaves out those that are guesses.
    bool only_confirms;
} FoundFilesScope;

typedef struct {
    FoundFilesScope scope;
    FileSearch search;
    Map scanned;  // TestFile, by path
    Map selected; // the first FileSelection of each path
    Map claims;   // by project and path
    Map ended;    // the paths that have run
    Map spare;    // by path: the Searcher that found a file which another project was to run
    bool has_others_files; // a file was found that is another shard's
    bool passes_empty; // `npm test` finds no file either, and its framework was left to judge that
    // The engine sets these two, to learn of each file that the selection gains.
    void *context;
    void (*on_added)(void *context, const FileSelection *file);
} FoundFiles;

// After the scan. NULL if the scope picks no folder, or no project there can search.
FoundFiles *found_files_new(FoundFilesScope scope);
// Once the selection is narrowed: gives it the search, if any project is left to search.
void found_files_open(FoundFiles *found);
void found_files_take_event(FoundFiles *found, const Event *event);
// The files that their predicted project left out and another one found, as that other's.
Selection found_files_orphans(FoundFiles *found);
