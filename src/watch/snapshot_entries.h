// Tells what a run does to a file of snapshots from what a person does. Unless it is told to update
// them, a run only adds entries; and an entry that is added can fail no test that passed.
#pragma once

#include "base/str.h"

// The zero value stands for a text that is not known.
typedef struct {
    uint64_t *hashes; // sorted, on the heap
    size_t count;
} SnapshotEntries;

// A text without entries, such as a picture, counts as one.
SnapshotEntries snapshot_entries_of(Str text);
bool snapshot_entries_are_kept(SnapshotEntries before, SnapshotEntries after);
void snapshot_entries_free(SnapshotEntries *entries);
