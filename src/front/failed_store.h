// What failed when it last ran, kept for each workspace in the cache folder.
#pragma once

#include "os/system.h"

typedef struct {
    Str path;       // absolute
    Str id;         // empty for a file that failed outside its tests
    bool is_listed; // it was in the file's tree, not first seen in a run
} FailedEntry;

typedef Array(FailedEntry) FailedList;

typedef struct {
    const Host *host;
    Str root;
    Str path; // empty when there is no cache folder
} FailedStore;

FailedStore failed_store_of(Arena *out, const System *system, Str root);
// Leaves out files that no longer exist. A store that is damaged, or of another version, is empty.
FailedList failed_store_read(Arena *out, const FailedStore *store);
void failed_store_write(const FailedStore *store, FailedList entries);
