// Remembers the files of a workspace, so as to tell from "something happened here" what has really
// changed. For one thread at a time.
#pragma once

#include "os/host.h"
#include "watch/change.h"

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
