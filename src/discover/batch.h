// One piece of a LiveIndex's work for a worker: some folders to list, and some files to read.
#pragma once

#include "discover/reading.h"

typedef struct {
    Str path;
    uint64_t ticket; // for the index to recognise an answer that has been overtaken
    // In: the file is unchanged, and `reading` has only what reading_holds needs.
    // Out: it does hold, so there is no new reading.
    bool is_check;
    Reading reading;
} BatchFile;

typedef struct {
    Arena arena;
    Workspace *workspace;
    const Host *disk;    // for folders
    const Host *buffers; // for files
    TreeCache *cache;    // may be NULL
    PathSet unsaved;     // where `buffers` may differ from the disk that the cache describes
    const Observations *observations;
    StrList folders;
    Array(BatchFile) files;

    StrList subfolders;
    StrList candidates;
    StrList input_folders;
    ErrorList problems; // folders that could not be read
} Batch;

// Touches nothing but the batch, its hosts and its workspace.
void batch_run(Batch *batch);
