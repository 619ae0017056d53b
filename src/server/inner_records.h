// A run that starts in a workspace inside the client's folder, such as a submodule, writes to that
// workspace's record. Its verdicts are carried over into the record that the server follows.
#pragma once

#include "server/state.h"

// The zero value knows none.
typedef struct {
    Arena arena;
    Map folders;      // those of test files, as a set
    StrList unplaced; // those whose workspaces have not been looked for
    Map records;      // by root
} InnerRecords;

// A file has entered the tree, or changed in it.
void inner_records_note(InnerRecords *inner, Str path);
// Carries over what has been written since the last call.
void inner_records_poll(InnerRecords *inner, const Server *server);
void inner_records_free(InnerRecords *inner);
