// What failed when it last ran, kept for each workspace in the cache folder.
#pragma once

#include "os/system.h"

typedef struct {
    Str path; // absolute
    Str id;   // empty when the whole file has to run again
    // The sum of the hashes of the ids of the file's listed tests, which tells a deletion from a
    // change of title. It is 0 if this test was not among them.
    uint32_t listing;
} FailedEntry;

typedef Array(FailedEntry) FailedList;

typedef struct {
    const System *system;
    Str root;
    Str path; // empty when there is no cache folder
} FailedStore;

FailedStore failed_store_of(Arena *out, const System *system, Str root);
// Leaves out files that no longer exist. A store that is damaged, or of another version, is empty.
FailedList failed_store_read(Arena *out, const FailedStore *store);
void failed_store_write(const FailedStore *store, FailedList entries);
