// Folders that only the user can write to, and that do not pile up when jtr is killed.
#pragma once

#include "base/error.h"

typedef struct {
    Str path;       // real and absolute; empty on error
    intptr_t claim; // see folder_claim
    Error error;
} TemporaryFolder;

TemporaryFolder temporary_folder_make(Arena *out);
// With all that is in it. Links are removed, not followed. Does nothing for an empty path.
void temporary_folder_remove(TemporaryFolder folder);
// Removes the folders of every jtr that died before it could.
void temporary_folders_sweep(void);
// Whether it is the user's, and nobody else can write to it.
bool folder_is_private(Arena *scratch, Str path);

enum {
    CLAIM_REFUSED = -1,     // it is held, gone, or a link
    CLAIM_UNSUPPORTED = -2, // by its file system, or it is another user's
};

// Locks a folder until the process ends. A process id would not do: it is reused, and means nothing
// to another container that shares the folder. Never waits, and may return a value from above.
intptr_t folder_claim(Arena *scratch, Str path);
// The folder can be removed before or after this.
void folder_release(intptr_t claim);
