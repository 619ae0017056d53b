// Remembers the files of a workspace, so as to tell from "something happened here" what has really
// changed. For one thread at a time.
#pragma once

#include "os/host.h"

typedef enum { CHANGE_EDITED, CHANGE_CREATED, CHANGE_DELETED } ChangeKind;

// A file whose content is not what it was.
typedef struct {
    Str path;
    ChangeKind kind;
    double written_ms; // by the calendar's clock; 0 if it is gone, or its time is not new
    bool is_ignored;   // by git, or by its name
    bool is_install;   // the path is a node_modules folder whose packages are not what they were
    bool is_addition;  // it is a snapshot that is new, or has only gained entries
    bool is_updating;  // its run was told to update snapshots
    bool is_test;
    bool is_prepared;      // it happened while a step ran
    bool is_input;         // it is a test, or a test or a config refers to it
    bool is_used;          // a recording has it, or lists its folder
    bool is_written;       // by a test of its run
    bool is_accounted_for; // its run has said all that its tests wrote
    size_t old_folder_len; // of the start of `path` that names a folder as old as the watch
    uint64_t run;          // the number of the run during which it happened; 0 for none
    uint64_t after_run;    // or else that of a run that had only just ended
} Change;

typedef Array(Change) ChangeList;

typedef struct FileStates FileStates;

// What the calls below add to. Start one with {.out}.
typedef struct {
    Arena *out;
    ChangeList changes;
    StrList folders; // to be watched; one that was not watched yet then needs file_states_recheck
} Findings;

FileStates *file_states_new(const Host *host);
void file_states_delete(FileStates *states);

// These two find no changes. An ignored folder is left out, unless it is wanted or leads to one
// that is. A wanted folder need not exist yet.
void file_states_add_root(FileStates *states, Findings *findings, Str root);
void file_states_want(FileStates *states, Findings *findings, Str folder);

// A file, or a folder with all below it. The empty path stands for every root.
void file_states_check(FileStates *states, Findings *findings, Str path);
// The folder's own entries. From then on, a save that changes nothing is known as such.
void file_states_recheck(FileStates *states, Findings *findings, Str folder);
// Whether a file that had content is now gone or empty, as it is halfway through many a save.
bool file_states_misses(const FileStates *states, Str path);
