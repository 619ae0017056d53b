// A private file that several threads and processes read and change in turn.
#pragma once

#include "base/str.h"

typedef struct {
    int descriptor;
} LockedFile;

// Waits for its turn, but not for ever, because the holder may have been suspended. With `creates`
// it makes the file and its folders. Only a file that was opened must be closed.
bool locked_file_open(LockedFile *file, Str path, bool creates);
Str locked_file_read(LockedFile file, Arena *out);
void locked_file_append(LockedFile file, Str text);
void locked_file_replace(LockedFile file, Str text);
void locked_file_close(LockedFile file);

// Each platform has these two. The first is false only if another holds the lock.
bool descriptor_try_lock(int descriptor);
void descriptor_unlock(int descriptor);
